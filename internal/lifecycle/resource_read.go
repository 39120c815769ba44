package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (l *Resource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := l.read(ctx, req.State.Raw, &resp.Diagnostics)
	if state == nil {
		return
	}
	l.run.forgetApply(l.subject(state))
	exists, err := l.refresh(ctx, state, resp)
	if Report(&resp.Diagnostics, "Cannot read "+l.subject(state), err) {
		return
	}
	resp.State.Raw = l.save(ctx, state, req.State.Raw, resp.Identity, &resp.Diagnostics)
	if exists {
		l.run.planned().refreshed.set(l.subject(state), state)
	} else {
		resp.State.RemoveResource(ctx)
	}
}

func (l *Resource[M, P]) refresh(ctx context.Context, state P, resp *resource.ReadResponse) (exists bool, err error) {
	if !l.reachable(state) {
		// Config servers that are yet to be initiated will be a new cluster.
		return l.run.Pending() != Initiation, nil
	}
	cluster, err := l.checkCluster(ctx, state, privateText(ctx, resp.Private, clusterKey))
	switch {
	case err != nil && cluster.Vacant:
		return false, nil
	case err != nil:
		return false, err
	}
	setPrivate(ctx, resp.Private, clusterKey, cluster.ID, &resp.Diagnostics)
	return state.Refresh(l.run.sharingReads(ctx), l.run.Client)
}

func (l *Resource[M, P]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := req.ID
	if id == "" && req.Identity != nil {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("id"), &id)...)
	}
	if state := l.fromID(ctx, id, &resp.Diagnostics); state != nil {
		resp.State.Raw = l.save(ctx, state, tftypes.Value{}, resp.Identity, &resp.Diagnostics)
		setPrivate(ctx, resp.Private, importedKey, id, &resp.Diagnostics)
	}
}

// fromID makes the model of an import ID.
func (l *Resource[M, P]) fromID(ctx context.Context, id string, diags *diag.Diagnostics) P {
	state := l.decode(ctx, l.declared().Null(), diags)
	if state == nil || Report(diags, "Invalid import ID for "+l.TypeName(), state.ParseImportID(id)) {
		return nil
	}
	return state
}
