type: object
additionalProperties: false
required: [search, sentences, verdict]
properties:
  search: {type: array, items: {type: string}}
  sentences:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [sources, text]
      properties:
        sources: {type: array, items: {type: integer}}
        text: {type: string}
  verdict: {type: string, enum: [answered, partly, not_known]}
