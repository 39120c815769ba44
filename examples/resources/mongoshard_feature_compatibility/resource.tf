resource "mongoshard_feature_compatibility" "this" {
  version = "8.0"

  # Once every server runs the new release, and you will not go back:
  # change_from = "7.0"
}
