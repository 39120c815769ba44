terraform import mongoshard_role.reports admin.reports
