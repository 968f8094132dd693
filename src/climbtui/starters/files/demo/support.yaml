name: support
model: scripted:stand-in.yaml   # a scripted stand-in, not a real model: no key, no network
steps:
  - name: draft
    ask: {prompt_file: reply.md}
  - name: policy
    review:
      prompt: Pass the reply only if it is courteous, and promises no refund or delivery date.
      send_back: draft
      max: 2
  - name: order number
    check: grep -qF "{{ fields.order }}"
