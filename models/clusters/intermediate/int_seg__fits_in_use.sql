{{ seg_view() }}

select fits.*
from {{ ref("int_seg__fits") }} as fits
inner join {{ ref("int_seg__clustering_inputs") }} as inputs on fits.owner = inputs.owner
where fits.status <> 'unused'
