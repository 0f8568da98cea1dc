- name: find_customer
  title: Search the customer register
  description: Use when the user names a customer. Does not search staff.
  parameters: {query: {type: string, required: true, description: What the user typed}}
  effect: read
  runtime_spec: {kind: http, method: GET, url: "https://crm.example.org/customers?q={query}"}
