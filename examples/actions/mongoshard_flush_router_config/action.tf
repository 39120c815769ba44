# Run it with: terraform apply -invoke=action.mongoshard_flush_router_config.all
action "mongoshard_flush_router_config" "all" {}
