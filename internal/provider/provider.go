// Package provider holds the provider's settings and the list of its services.
package provider

import (
	"context"
	"os"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

type mongoshard struct {
	version string
	// validated is false under terraform test, which configures one provider for all its runs.
	validated atomic.Bool
}

type providerModel struct {
	URI               types.String `tfsdk:"uri"`
	Username          types.String `tfsdk:"username"`
	Password          types.String `tfsdk:"password"`
	TLS               types.Object `tfsdk:"tls"`
	ShardAuth         types.Object `tfsdk:"shard_auth"`
	Keyfile           types.String `tfsdk:"keyfile"`
	ProxyURL          types.String `tfsdk:"proxy_url"`
	ShowCommands      types.Bool   `tfsdk:"show_commands"`
	PreviousClusterID types.String `tfsdk:"previous_cluster_id"`
}

func (m providerModel) settings() mongo.Settings {
	settings := mongo.Settings{
		URI:      orEnv(m.URI, "MONGODB_URI"),
		Username: orEnv(m.Username, "MONGODB_USERNAME"),
		Password: orEnv(m.Password, "MONGODB_PASSWORD"),
		Keyfile:  orEnv(m.Keyfile, "MONGODB_KEYFILE"),
		ProxyURL: m.ProxyURL.ValueString(),
	}
	if pems := attrs.FieldsOf(m.TLS); attrs.Given(m.TLS) && attrs.Known(m.TLS) {
		settings.TLS = &mongo.TLS{CA: pems.Text("ca_pem"), Certificate: pems.Text("cert_pem"), Key: pems.Text("key_pem")}
	}
	login := attrs.FieldsOf(m.ShardAuth)
	username := orEnv(attrs.Get[types.String](login, "username"), "MONGODB_SHARD_USERNAME")
	password := orEnv(attrs.Get[types.String](login, "password"), "MONGODB_SHARD_PASSWORD")
	if username != "" || password != "" || attrs.Given(m.ShardAuth) {
		settings.ShardLogin = &mongo.Login{Username: username, Password: password}
	}
	return settings
}

// New returns the provider's factory.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return &mongoshard{version: version} }
}

func (p *mongoshard) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = lifecycle.ProviderName, p.version
}

func (p *mongoshard) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Plans and applies the sharding set-up of a self-hosted MongoDB cluster.",
		Attributes:          strict.Publish[schema.Attribute](settingsSchema),
	}
}

var settingsSchema = strict.New(map[string]schema.Attribute{
	"uri": schema.StringAttribute{
		MarkdownDescription: "Connection string of the cluster's mongos routers, or of a replica set that is no shard. Its login may be SCRAM, X.509 or PLAIN (LDAP); Kerberos is not built in. Its read preference and `timeoutMS` are ignored. Defaults to `MONGODB_URI`.",
		Optional:            true,
		Sensitive:           true,
	},
	"username": schema.StringAttribute{
		MarkdownDescription: "User to log in as. Defaults to `MONGODB_USERNAME`, then to the user in `uri`.",
		Optional:            true,
	},
	"password": schema.StringAttribute{
		MarkdownDescription: "The user's password, with no escaping. Defaults to `MONGODB_PASSWORD`, then to the password in `uri`.",
		Optional:            true,
		Sensitive:           true,
	},
	"tls": schema.SingleNestedAttribute{
		MarkdownDescription: "Encrypts every connection, those to shards too. To log in with the certificate, put `authMechanism=MONGODB-X509` in `uri`.",
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"ca_pem":   schema.StringAttribute{MarkdownDescription: "The certificate authorities to trust, as PEM text. Defaults to those in `uri`, then to the system's.", Optional: true},
			"cert_pem": schema.StringAttribute{MarkdownDescription: "The client's certificate, as PEM text.", Optional: true, Sensitive: true},
			"key_pem":  schema.StringAttribute{MarkdownDescription: "The certificate's unencrypted private key, as PEM text. Omit it if `cert_pem` holds the key too.", Optional: true, Sensitive: true},
		},
	},
	"shard_auth": schema.SingleNestedAttribute{
		MarkdownDescription: "A shard-local user of the `admin` database, for connections straight to shards. Defaults to the two variables below, then to the login for mongos.",
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"username": schema.StringAttribute{MarkdownDescription: "User to log in as. Defaults to `MONGODB_SHARD_USERNAME`.", Optional: true},
			"password": schema.StringAttribute{MarkdownDescription: "The user's password, with no escaping. Defaults to `MONGODB_SHARD_PASSWORD`.", Optional: true, Sensitive: true},
		},
	},
	"keyfile": schema.StringAttribute{
		MarkdownDescription: "The contents of the servers' keyfile. `mongoshard_replica_set` uses it only on servers that have no user yet: to check them, initiate them and create the provider's login. Defaults to `MONGODB_KEYFILE`.",
		Optional:            true,
		Sensitive:           true,
	},
	"proxy_url": schema.StringAttribute{
		MarkdownDescription: "A SOCKS5 proxy for every connection, as `socks5://host:port` or `socks5://user:password@host:port`. The proxy resolves the servers' names.",
		Optional:            true,
		Sensitive:           true,
	},
	"previous_cluster_id": schema.StringAttribute{
		MarkdownDescription: "Accept state that came from this other cluster, as after a migration. The error that refuses such state gives the ID.",
		Optional:            true,
	},
	"show_commands": schema.BoolAttribute{
		MarkdownDescription: "List in each plan, as a warning, the commands that apply will send.",
		Optional:            true,
	},
})

func (p *mongoshard) ValidateConfig(ctx context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	var config providerModel
	p.validated.Store(true)
	if lifecycle.ReadConfig(ctx, settingsSchema, req.Config, &config, &resp.Diagnostics) {
		lifecycle.Report(&resp.Diagnostics, "Invalid provider configuration", config.settings().Check())
	}
}

func (p *mongoshard) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config providerModel
	if !lifecycle.ReadConfig(ctx, settingsSchema, req.Config, &config, &resp.Diagnostics) {
		return
	}
	shared := &lifecycle.Run{
		Definitions:       Definitions(),
		ShowCommands:      config.ShowCommands.ValueBool(),
		PreviousClusterID: strings.ToLower(strings.TrimSpace(config.PreviousClusterID.ValueString())),
		Reused:            !p.validated.Load(),
	}
	// The cluster may be made in the same apply, and then cannot be reached at plan.
	if req.Config.Raw.IsFullyKnown() {
		shared.Client = mongo.New(config.settings())
	}
	resp.ResourceData, resp.DataSourceData, resp.ActionData, resp.ListResourceData = shared, shared, shared, shared
}

func orEnv(value types.String, variable string) string {
	if value.IsNull() {
		return os.Getenv(variable)
	}
	return value.ValueString()
}
