package keycheck

// profile is the strongest evidence on each side of one field.
type profile struct {
	name string
	hint hint
	// column is nil unless the sample tells about the field.
	column *column
	census census
	kind   kind
	trend  trend
	// isInstant means a date with a time of day.
	isInstant bool
}

// kind is a field's type, and who says so.
type kind struct {
	Type
	source Source
}

func (j *judge) profile(name string) *profile {
	if j.profiles[name] == nil {
		p := &profile{name: name, hint: hintOf(name), column: j.column(name), census: j.Sample.census(name)}
		p.kind = j.kindOf(p)
		if !p.hint.fits(p.kind.Type) {
			p.hint = hint{}
		}
		p.trend = j.trendOf(p)
		p.isInstant = p.kind.is(typeDate, typeTimestamp) && !p.namedAsBucket() && !p.holdsRoundDates()
		j.profiles[name] = p
	}
	return j.profiles[name]
}

// column is nil unless the sample tells about the field.
func (j *judge) column(name string) *column {
	if j.columns[name] == nil {
		j.columns[name] = j.Sample.column(name)
	}
	return j.columns[name]
}

func (j *judge) kindOf(p *profile) kind {
	if p.column != nil && len(p.column.readable) > 0 {
		return kind{p.column.kind(), FromSample}
	}
	if inSchema := j.schema.facts(p.name).Type; inSchema != "" {
		return kind{inSchema, FromSchema}
	}
	if declared := j.Declared.Fields[p.name].Type; declared != "" {
		return kind{declared, FromDeclaration}
	}
	if p.name == idField {
		return kind{typeObjectID, FromName}
	}
	return kind{}
}

// fits reports whether a name can mean what it seems to, given the field's type.
func (h hint) fits(t Type) bool {
	switch {
	case t == "" || h.meaning == meansOwner:
		return true
	case h.meaning == meansFraction || h.meaning == meansList:
		return false
	case h.meaning == meansChoice:
		return t.is(typeString, typeInt, typeLong, typeDouble, typeBool)
	case h.meaning == meansCounter && h.doubtful:
		return t.is(typeInt, typeLong)
	default:
		return !t.is(typeUUID, typeBool, typeObject)
	}
}

// String cites the evidence.
func (k kind) String() string {
	switch k.source {
	case FromSample:
		return "its sampled values are of type " + string(k.Type)
	case FromSchema:
		return "the $jsonSchema gives it the type " + string(k.Type)
	case FromDeclaration:
		return "it is declared with the type " + string(k.Type)
	default:
		return "it is an ObjectId unless the application sets it"
	}
}
