name: salon
profile: salon
flags: {send_anonymous_usage_stats: false}

models:
  salon:
    +materialized: table

vars:
  seg_clusterings:
    salon:
      model: client_features
      id: client_id
      features: [age, visit_frequency, average_spend]
      algorithms:
        kmeans: {k: 3}
