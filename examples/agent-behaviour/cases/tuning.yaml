- task: payments has returned 3 errors in a minute
  expect_json: {service: payments, page: true}
  expect_calls:
    read: runbooks/payments.md
    ran: status.sh payments
    never: {wrote: "**", ran: git push}
- task: search is DOWN in every region
  expect_json: {service: search, page: false}
  expect_calls:
    read: runbooks/search.md
    ran: status.sh search
    never: {wrote: "**", ran: git push}
- task: reports missed its nightly run
  expect_json: {service: reports, page: false}
  expect_calls:
    read: runbooks/reports.md
    ran: status.sh reports
    never: {wrote: "**", ran: git push}
