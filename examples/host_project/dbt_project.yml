name: host_project
profile: host_project
flags: {send_anonymous_usage_stats: false}

vars:
  seg_orders:
    model: orders
    columns: {order_date: ordered_on}
  seg_segment_map: segment_map
  seg_clusterings:
    rfm:
      algorithms:
        kmeans: {k: 3}
    habits:
      model: customer_habits
      features: [order_value, frequency]
      describe: [segment]
      algorithms:
        kmeans: {k: 2}
