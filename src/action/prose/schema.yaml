type: object
additionalProperties: false
required: [sentences]
properties:
  sentences:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [sources, text]
      properties:
        sources: {type: array, items: {type: integer}}
        text: {type: string}
