name: iris
profile: iris
flags: {send_anonymous_usage_stats: false}

models:
  iris:
    +materialized: table

vars:
  seg_clusterings:
    iris:
      model: flower_features
      id: flower_id
      features: [sepal_length, sepal_width, petal_length, petal_width]
      describe: [species]
      # All four are in centimetres, so they are clustered as measured.
      log: []
      scale: false
      exclude_outliers: false
      algorithms:
        kmeans: {k: 3}
