name: release notes
settings: settings.json
model: "{{ settings.reviewer }}"
steps:
  - name: write
    ask:
      prompt_file: write.md
      model: "{{ settings.writer }}"
  - name: panel
    review:
      panel:
        - {name: accuracy, prompt: Pass the note only if it claims nothing that the commit does not.}
        - {name: reader, prompt: Pass the note only if a user could follow it without reading the code.}
      send_back: write
      max: 3
      judge: Stop if the note makes things up. A writer who does that once will do it again.
  - name: complete
    goal: The note must cover the whole commit.
