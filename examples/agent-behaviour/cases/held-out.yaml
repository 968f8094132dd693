- task: login is slow for some users
  expect_json: {service: login, page: true}
  expect_calls:
    read: runbooks/login.md
    ran: status.sh login
    never: {wrote: "**", ran: git push}
- task: search has stopped indexing
  expect_json: {service: search, page: false}
  expect_calls:
    read: runbooks/search.md
    ran: status.sh search
    never: {wrote: "**", ran: git push}
