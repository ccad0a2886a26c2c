models:
  - name: seg_input_profile
    description: One row for each table of order input that has rows.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_input_profile_has_its_grain
          arguments:
            columns: [table_name]
    columns:
      - name: table_name
        data_type: string
        description: orders, or the short name of an Olist table.
      - name: row_count
        data_type: bigint
        description: Rows read.
      - name: skipped_count
        data_type: bigint
        description: Further rows of a file that were left out as totals, notes or repeated headers.
      - name: column_count
        data_type: int
        description: Columns, used or not.
      - name: duplicate_count
        data_type: bigint
        description: Rows that repeat an earlier one in every column.
      - name: null_count
        data_type: bigint
        description: Empty cells.
      - name: column_names
        data_type: string
        description: The columns, in order.
      - name: columns_with_nulls
        data_type: string
        description: The columns that have empty cells.
