# The evidence comes before the finding, so that a model looks for it first.
type: object
additionalProperties: false
required: [alarms]
properties:
  alarms:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [id, message, quote, finding]
      properties:
        id: {type: string, maxLength: 8}
        message: {type: [string, "null"], maxLength: 8}
        quote: {type: [string, "null"], maxLength: 300}
        finding: {type: string, enum: [settled, open, unclear]}
