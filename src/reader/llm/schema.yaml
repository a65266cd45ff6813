# The answer's JSON Schema, in the subset that strict services take: every field is required, and may be null.
# A model writes the fields in this order, so each comes after those that it depends on.
type: object
additionalProperties: false
required: [entries, summaries]
properties:
  entries:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [id, kinds, closes, repeats, item, project, to, date_words, due, quote, summary, sure]
      properties:
        id: {type: string, maxLength: 8}
        kinds:
          type: array
          maxItems: 2
          items:
            type: string
            enum: [request, commitment, deadline, delivery, approval, revision, blocker, unblocked, decision, scope]
        closes: {type: array, maxItems: 10, items: {type: string, maxLength: 8}}
        repeats: {type: [string, "null"], maxLength: 8}
        item: {type: [string, "null"], maxLength: 100}
        project: {type: [string, "null"], maxLength: 100}
        to: {type: [string, "null"], maxLength: 100}
        date_words: {type: [string, "null"], maxLength: 80}
        due: {type: [string, "null"], maxLength: 10}
        quote: {type: [string, "null"], maxLength: 300}
        summary: {type: [string, "null"], maxLength: 200}
        sure: {type: boolean}
  summaries:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [chat, summary]
      properties:
        chat: {type: string, maxLength: 80}
        summary: {type: string, maxLength: 400}
