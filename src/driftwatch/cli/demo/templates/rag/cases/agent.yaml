# The agent route must look the account up, and not guess.

- case_id: storage-used
  category: agent
  route: agent
  smoke: true
  input: How much storage has my account A-1001 used?
  checks:
    - name: uses_tool
      tool_called: {name: get_account, arguments: {id: A-1001}, times: 1}
    - {name: sources_expected, subset_of: [accounts-api]}

- case_id: last-backup
  category: agent
  route: agent
  input: When did the last backup of my account A-1001 finish?
  checks:
    - name: uses_tool
      tool_called: {name: get_account, arguments: {id: A-1001}, times: 1}
    - {name: sources_expected, subset_of: [accounts-api]}
