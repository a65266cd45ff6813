# In the subset that strict services take: every field is required, and may be null.
type: object
additionalProperties: false
required: [studio, projects, chats, people]
properties:
  studio:
    anyOf:
      - type: "null"
      - type: object
        additionalProperties: false
        required: [source, name]
        properties: {source: {type: integer}, name: {type: string}}
  projects:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [source, id, name, client, rounds, scope, items]
      properties:
        source: {type: integer}
        id: {type: string}
        name: {type: [string, "null"]}
        client: {type: [string, "null"]}
        rounds:
          anyOf:
            - type: "null"
            - type: object
              additionalProperties: false
              required: [source, included]
              properties: {source: {type: integer}, included: {type: integer}}
        scope:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [source, text]
            properties: {source: {type: integer}, text: {type: string}}
        items:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [source, id, name, type, aliases]
            properties:
              source: {type: integer}
              id: {type: string}
              name: {type: string}
              type: {type: string, enum: [video, model, image, document, other]}
              aliases: {type: array, items: {type: string}}
  chats:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [source, id, project, audience]
      properties:
        source: {type: integer}
        id: {type: string}
        project: {type: [string, "null"]}
        audience: {type: string, enum: [internal, client, vendor]}
  people:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [source, id, side, role, aliases, away]
      properties:
        source: {type: integer}
        id: {type: string}
        side: {type: string, enum: [studio, client, vendor]}
        role: {type: [string, "null"]}
        aliases: {type: array, items: {type: string}}
        away:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [source, from, until]
            properties: {source: {type: integer}, from: {type: string}, until: {type: string}}
