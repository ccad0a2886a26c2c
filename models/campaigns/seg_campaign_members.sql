with stored as ({{ seg_current(ref("int_seg__campaign_store"), "campaign") }})

select campaign, customer_id, arm, drawn_on, segment, rank
from stored
where customer_id is not null
