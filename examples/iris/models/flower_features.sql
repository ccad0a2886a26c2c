select flower_id, sepal_length, sepal_width, petal_length, petal_width, species
from {{ ref("raw_flowers") }}
