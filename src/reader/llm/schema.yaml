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
      required:
        [id, kinds, item, also, project, title, stage, to, closes, withdrawn, repeats, date_words, counted_from, due,
         extras, state, declines, amount, quote, summary, sure]
      properties:
        id: {type: string, maxLength: 8}
        kinds:
          type: array
          maxItems: 2
          items:
            type: string
            enum: [request, commitment, deadline, delivery, approval, revision, blocker, unblocked, decision, scope]
        item: {type: [string, "null"], maxLength: 100}
        also: {type: array, maxItems: 8, items: {type: string, maxLength: 100}}
        project: {type: [string, "null"], maxLength: 100}
        title: {type: [string, "null"], maxLength: 80}
        stage: {type: [string, "null"], maxLength: 5}
        to: {type: [string, "null"], maxLength: 100}
        closes: {type: array, maxItems: 10, items: {type: string, maxLength: 8}}
        withdrawn: {type: boolean}
        repeats: {type: [string, "null"], maxLength: 8}
        date_words: {type: [string, "null"], maxLength: 80}
        counted_from: {type: [string, "null"], maxLength: 10}
        due: {type: [string, "null"], maxLength: 10}
        extras: {type: array, maxItems: 6, items: {type: string, maxLength: 8}}
        state: {type: [string, "null"], maxLength: 10}
        declines: {type: array, maxItems: 6, items: {type: string, maxLength: 8}}
        amount: {type: [string, "null"], maxLength: 40}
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
