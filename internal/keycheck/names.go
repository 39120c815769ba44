package keycheck

import (
	"slices"
	"strings"
	"unicode"

	"github.com/huandu/xstrings"
)

// meaning is what a field's name says that it holds.
type meaning int

const (
	meansNothing meaning = iota
	meansInstant
	meansTimeBucket
	// meansFixedDate is a date that has little to do with when it is written.
	meansFixedDate
	meansCounter
	meansChoice
	meansFraction
	meansList
	// meansOwner is somebody or something that many documents belong to.
	meansOwner
)

// hint is the evidence of a name. A doubtful one never rejects a key.
type hint struct {
	meaning  meaning
	doubtful bool
	// choices is about how many values a choice has.
	choices int64
}

// name is the whole words of a field's name, in lower case.
type name []string

// hintOf reads the last part of a path, or two parts if the last is only an id.
func hintOf(path string) hint {
	parts := strings.Split(path, ".")
	words := wordsOf(parts[len(parts)-1])
	if len(parts) > 1 && slices.Equal(words, name{"id"}) {
		words = append(wordsOf(parts[len(parts)-2]), words...)
	}
	for len(words) > 1 && units.has(words.last()) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return hint{}
	}
	for _, read := range []func() hint{words.asFlag, words.asTime, words.asCounter, words.asChoice, words.asOther} {
		if h := read(); h.meaning != meansNothing {
			return h
		}
	}
	return hint{}
}

func wordsOf(text string) (words name) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, word := range strings.FieldsFunc(xstrings.ToSnakeCase(text), isSeparator) {
		words = append(words, unglued(word)...)
	}
	return words
}

// unglued splits a word such as "createdat", but only into two known words.
func unglued(word string) []string {
	for i := range word {
		front, back := word[:i], word[i:]
		if gluedEndings.has(back) && (events.has(front) || owners.has(front) || numbered.has(front) || choices[front] > 0) ||
			front == "is" && flags.has(back) || (front == "date" || front == "last") && events.has(back) {
			return []string{front, back}
		}
	}
	return []string{word}
}

func (n name) last() string { return n[len(n)-1] }

// qualifier is the word before the last, if there is one.
func (n name) qualifier() string {
	if len(n) < 2 {
		return ""
	}
	return n[len(n)-2]
}

// subject is the last word that is not one like "id" or "number".
func (n name) subject() string {
	if len(n) > 1 && identifiers.has(n.last()) {
		return n.qualifier()
	}
	return n.last()
}

func (n name) mentions(words vocabulary) bool { return slices.ContainsFunc(n, words.has) }

func (n name) asFlag() hint {
	asks := len(n) > 1 && questions.has(n[0]) && !identifiers.has(n.last())
	if asks || n.last() == "flag" || len(n) == 1 && flags.has(n[0]) {
		return hint{meaning: meansChoice, choices: 2}
	}
	// As in email_verified, but also last_active and date_deleted.
	if flags.has(n.last()) && !instants.has(n[0]) && !n.mentions(timeWords) {
		return hint{meaning: meansChoice, choices: 2, doubtful: true}
	}
	return hint{}
}

func (n name) asTime() hint {
	last, qualifier := n.last(), n.qualifier()
	isEvent := func(word string) bool { return events.has(word) || len(word) > 4 && strings.HasSuffix(word, "ed") }
	switch {
	case n.mentions(births) && (last == "dob" || last == "birthday" || last == "birthdate" || n.mentions(timeWords) || n.mentions(periods) || last == "at" || last == "on"):
		return hint{meaning: meansFixedDate}
	case qualifier == "of" && periods.has(last), last == "weekday":
		return hint{meaning: meansChoice, choices: fewChoices, doubtful: last == "year"}
	case periods.has(last):
		return hint{meaning: meansTimeBucket, doubtful: len(n) > 1 && !isEvent(qualifier) && !periods.has(qualifier)}
	case last == "bucket" && (periods.has(qualifier) || timeWords.has(qualifier) || instants.has(qualifier)):
		return hint{meaning: meansTimeBucket}
	case instants.has(last), last == "stamp" && timeWords.has(qualifier), len(n) == 1 && (last == "date" || last == "time"):
		return hint{meaning: meansInstant, doubtful: n.mentions(planned)}
	case last == "date", last == "at" && len(n) > 1, (last == "on" || last == "dt") && isEvent(qualifier), timeWords.has(n[0]) && isEvent(last):
		return hint{meaning: meansInstant, doubtful: n.mentions(planned)}
	case last == "time":
		// Unless it is the time of an event, it may well be a duration.
		return hint{meaning: meansInstant, doubtful: !isEvent(qualifier) && qualifier != "date" || n.mentions(planned)}
	case last == "stamp", last == "when":
		return hint{meaning: meansInstant, doubtful: true}
	}
	return hint{}
}

func (n name) asCounter() hint {
	switch subject := n.subject(); {
	case counters.has(subject):
		// A sequence with a qualifier may be one of DNA, or may start again for each parent.
		return hint{meaning: meansCounter, doubtful: subject == n.last() && subject == "sequence" && len(n) > 1}
	case identifiers.has(n.last()) && (len(n) == 1 || numbered.has(subject)), subject == "serial", subject == "offset":
		return hint{meaning: meansCounter, doubtful: true}
	}
	return hint{}
}

func (n name) asChoice() hint {
	subject := n.subject()
	if n.last() == "code" || n.last() == "name" {
		subject = n.qualifier()
	}
	if size := choices[subject]; size > 0 {
		// What has ids of its own is often a long list, unless the world fixes its length.
		return hint{meaning: meansChoice, choices: size, doubtful: n.last() == "id" && size == fewChoices && subject != "status"}
	}
	if likelyChoices.has(subject) && n.last() != "id" {
		return hint{meaning: meansChoice, choices: someChoices, doubtful: true}
	}
	return hint{}
}

func (n name) asOther() hint {
	switch last := n.last(); {
	case fractions.has(last):
		return hint{meaning: meansFraction}
	case likelyFractions.has(last):
		return hint{meaning: meansFraction, doubtful: true}
	case lists.has(last):
		return hint{meaning: meansList, doubtful: true}
	case n.mentions(owners):
		return hint{meaning: meansOwner}
	}
	return hint{}
}
