format: 1
studio: Northlight
timezone: Europe/Amsterdam
owner: mara
people:
  - {id: mara, name: Mara Ilic, side: studio}
  - {id: jon, name: Jon Reyes, side: client}
projects:
  - id: harbor
    name: Harbor
    client: Tern Foods
    items: [{id: sc040, name: Scene 040, type: video}]
chats:
  - {id: client, project: harbor, audience: client}
  - {id: floor, project: null}
