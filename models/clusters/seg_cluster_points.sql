select clustering, customer_id, coordinates, x, y, z from {{ ref("int_seg__labelled_points") }}
