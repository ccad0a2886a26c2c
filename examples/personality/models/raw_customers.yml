models:
  - name: raw_customers
    description: The Customer Personality Analysis file, one row for each customer.
    config:
      # A Python model has no var(), so the file's path reaches it as configuration.
      meta:
        path: "{{ var('personality_file', 'marketing_campaign.csv') }}"
