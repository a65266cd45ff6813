site:
  skip: Ir al contenido
  name: Sitio
  today: Hoy
  calendar: Calendario
  projects: Proyectos
  open: Pendientes
  reviews: Informes
  search: Buscar
  sign_in: Entrar
  sign_in_hint: Abre la dirección que mostró “daybook serve” o escribe aquí su clave.
  token: Clave
  not_found: No encontrado
  failed: No ha funcionado
  no_document: Ese documento no existe.
  project: Proyecto
  item: Pieza
  from: Desde
  to: Hasta
  link:
    message: mensaje
    by_hand: a mano
    earlier: uno anterior
    dead: Ese documento no existe
  document:
    days: Días
    day: "{{ value | date(format='%a %-d %b') }}"
    tabs: Este proyecto
    owned: "Responsable: {{ owner }}{% if as_of %}, a fecha de {{ as_of }}{% endif %}."
    download: Descargar
    backlinks: Enlazado desde
  month:
    steps: Meses
    title: "{{ value | date(format='%OB de %Y') | capital }}"
    name: "{{ value | date(format='%OB') }}"
    day: "{{ value | date(format='%a %-d') }}"
    entries: "{{ value }} {{ value | plural(one='entrada', other='entradas') }}"
    download: Descarga los plazos
    subscribe: o suscríbete con ese enlace
  list:
    no_projects: Aún no hay ningún proyecto en daybook.yaml.
    others: Otros documentos
    open: Pendientes, según a quién le toca
    unsure: Entradas dudosas
    unsure_link: Entradas dudosas
    unsure_order: Primero los asuntos abiertos, luego lo más reciente
    nobody: Sin responsable
    not_read: sin leer
    in_review: en revisión
    empty: Aquí no hay nada.
  message:
    record: En el registro
    conversation: La conversación
    moment: "{{ value | date(format='%a %-d %b %Y') }}, {{ value | time }}"
    day: "{{ value | date(format='%-d %b') }}"
    waits_on: a la espera de
    due: vence el
    unsure: El lector no está seguro de esto.
    no_entry: Este mensaje no es una entrada.
    in_review: pendiente de revisión
    after: "(abierto {{ days | days }})"
    snoozed: pospuesto hasta el
    corrected: "{{ who }} lo {{ act | say(under='site.act') }} el {{ at | date(format='%-d %b %Y') }}. {{ text }}"
    in_chat: Abrir en el chat
    journal: El diario de ese día
    no_conversation: El archivo de este equipo no tiene la conversación.
    why: Motivo del cierre
    date: Fecha
  act:
    fixed: corrigió
    moved: cambió de fecha
    struck: tachó
    snoozed: pospuso
    unplanned: quitó del plan
    released: compartió con el cliente
    forgotten: borró
    undone: deshizo
  button:
    close: Cerrar
    confirm: Confirmar
    reject: Rechazar
    move: Mover la fecha
    snooze: Posponer hasta entonces
    review: Crear un informe
    open_review: Abrir con su línea de tiempo, para guardar o imprimir
    search: Buscar
  review:
    all: Todas
    audience: Para
    studio: El estudio
    client: El cliente
    written: Ya guardados
  find:
    words: Palabras
    any: Cualquiera
    kind: Tipo de entrada
    person: Persona
    anyone: Cualquiera
    match: Coincidencia
    best: La mejor
    exact: exacta
    keyword: por palabras
    semantic: por significado
    nothing: No se ha encontrado nada.
    note: Nota
