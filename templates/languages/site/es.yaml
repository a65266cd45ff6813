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
  tools: Herramientas
  offline: daybook no responde. ¿Sigue en marcha “daybook serve”?
  link:
    message: mensaje
    by_hand: a mano
    earlier: uno anterior
    dead: Ese documento no existe
    edited: editado después
    deleted: borrado después
  document:
    days: Días
    tabs: Este proyecto
    owned: "Responsable: {{ owner }}{% if as_of %}, a fecha de {{ as_of | short_day }}{% endif %}."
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
    short: "{{ value | date(format='%b') }}"
    promise: "{{ who }} prometió: {{ name }}{% if is_missed %}, sin cumplir{% endif %}"
  list:
    no_projects: Aún no hay ningún proyecto. Añade uno en Ajustes.
    others: Otros documentos
    open: Pendientes, según a quién le toca
    unsure: Entradas dudosas
    unsure_link: Lo que el lector no tiene claro
    unsure_order: Otras entradas, las más recientes primero
    nobody: Sin responsable
    empty: Aquí no hay nada.
    unsure_open: Abierto, si el lector acierta
  message:
    record: En el registro
    no_entry: Este mensaje no es una entrada.
    in_chat: Abrir en el chat
    journal: El diario de ese día
    no_conversation: El archivo de este equipo no tiene la conversación.
    struck: Esto se quitó del registro.
  act:
    fixed: corregido
    moved: movido
    struck: tachado
    snoozed: pospuesto
    unplanned: fuera del plan
    released: contado al cliente
    forgotten: borrado
    undone: deshecho
    confirmed: confirmado
  review:
    all: Todas
    audience: Lectores
    studio: Para el estudio
    client: Para el cliente
    written: Guardados
    about: Lo que pasó en un proyecto, con un mensaje detrás de cada línea.
    open: Informe
    show: Mostrar
    download: "Descargar la copia {% if is_clients %}del cliente{% else %}interna{% endif %}"
    save: Guardarlo entero en el archivo
    saved: El informe está guardado.
    backwards: Desde es posterior a Hasta. Intercambia las dos fechas.
    changed: El informe ha cambiado desde que elegiste las líneas que quitar. Vuelve, cárgalo de nuevo y elígelas otra vez.
    check: Antes de enviarlo
    guesses: "{% if count %}{{ count }} {{ count | plural(one='línea se basa', other='líneas se basan') }} en cómo daybook leyó un mensaje, sin que nadie lo haya corregido. Marca las que quieras quitar de la descarga.{% else %}Ninguna línea se basa en una suposición.{% endif %}"
    timeline: La línea de tiempo, que dibuja los mismos hechos
    messages: Otros mensajes citados
    message: "{{ at | short_day }} {{ at | time }}, {{ who }}{% if text or files %}: {{ value | whole_quote }}{% else %}: anotado a mano{% endif %}"
    by_hand: Anotado a mano en el estudio.
    not_shown: Un mensaje que esta copia no cita.
    in_chat: en el chat
  find:
    words: Palabras
    any: Cualquiera
    kind: Tipo de entrada
    person: Persona
    anyone: Cualquiera
    match: Coincidencia
    best: Mejores primero
    exact: exacta
    keyword: por palabras
    semantic: por significado
    nothing: No se ha encontrado nada.
    go: Buscar
    filters: Filtros
    order: Orden
    newest: Más recientes primero
    oldest: Más antiguos primero
    count: "{% if last - first + 1 < all %}{{ first }}–{{ last }} de {% endif %}{{ all }}{% if is_cut %} o más{% endif %} {{ all | plural(one='resultado', other='resultados') }}"
    pages: Páginas
    previous: Anteriores
    next: Siguientes
  day:
    journal: El diario
    news: Novedades
    unsure: "{{ count }} {{ count | plural(one='asunto abierto dudoso', other='asuntos abiertos dudosos') }}"
    tick: "Hecho: {{ value }}"
    done: "No queda nada por hacer: {{ value }}"
    effect: "Un sí {% if moves_to %}mueve la fecha al {{ moves_to | day }}{% else %}lo cierra{% endif %}.{% for one in cleared %} Quita “{{ one.label }}: {{ one.title }}”.{% endfor %}{% for one in raised %} Añade “{{ one.label }}: {{ one.title }}”.{% endfor %}"
    closes: Un sí lo cierra. Un no lo convierte en un problema.
    stopped: "Las pasadas se han detenido: el último diario es del {{ value | day }}."
  row:
    owner: "Le toca a {{ value | party }}"
    said: "{{ who }}: {{ value | whole_quote }}"
    age: "{% if due %}Vence el {{ due | day }}{% elif days %}Planteado hace {{ days | days }}{% else %}Planteado hoy{% endif %}{{ chases | chased }}"
  verb:
    close: Cerrar
    snooze: Posponer
    move: Mover fecha
    price: Precio y estado
    chase: Reclamar
    confirm: Confirmar
    reject: Rechazar
    "yes": Sí
    "no": "No"
    fix: Corregir
    make: Crear una entrada
    release: Contar al cliente
    forget: Olvidar
    note: Añadir una nota
    state: Cambiar su estado
    undo: Deshacer
    run: Actualizar ahora
    agreed: No es un extra
  did:
    close: "Cerrado: {{ name }}"
    snooze: "Pospuesto{% if day %} hasta el {{ day | day }}{% endif %}: {{ name }}"
    woken: "Ya no está pospuesto: {{ name }}"
    move: "Movido{% if day %} al {{ day | day }}{% endif %}: {{ name }}"
    price: "Extra actualizado: {{ name }}"
    confirm: "Confirmado: {{ name }}"
    reject: "Quitado del registro: {{ name }}"
    "yes": "Has respondido que sí: {{ name }}"
    "no": "Has respondido que no: {{ name }}"
    fix: "Corregido: {{ name }}"
    made: El mensaje ya es una entrada.
    release: El informe del cliente ya lleva tus palabras sobre esto.
    forget: El mensaje está olvidado. Ninguna importación lo traerá de vuelta.
    forget_chat: "{{ name }} está olvidado y ya no se lee."
    note: "Anotado: {{ name }}"
    tick: "Hecho: {{ name }}"
    untick: "Otra vez pendiente: {{ name }}"
    undo: Deshecho.
    nothing: "No ha cambiado nada: ya estaba así."
    stale: No se ha hecho nada, porque eso había cambiado desde que se cargó la página. Ya está al día.
    run: El diario está al día con lo leído.
    agreed: "Ya no es un extra: {{ name }}"
  form:
    stale: "Esto ha cambiado desde que se cargó la página, y aún no se ha hecho nada. Ahora está así:"
    history: Ver su historial
    past: Ese día ya ha pasado, así que iría con retraso de inmediato. Vuelve a enviarlo si es correcto.
    how: Cómo se resolvió (opcional)
    outcome: Resultado
    met: Entregado o respondido
    dropped: Cancelado
    "on": Qué día
    until: Hasta el
    new_date: Nueva fecha
    wake: Dejar de posponer
    name: Nombre
    amount_hint: 1200 €
    release: Lo que dirá de esto el informe del cliente. El mensaje en sí no sale del estudio.
    note: Lo que se dijo o se hizo fuera de los chats
    kinds: Qué es
    more: Vínculos, fase y texto
    closes: Resuelve
    extras: Trata de estos extras
    repeats: Repite
    thread: "{{ at | short_day }}, {{ who }}: {{ value | quote }}"
    words: Las palabras que cita el diario
    why: Nota (opcional)
    needs_kind: Elige qué es o qué resuelve.
    save: Guardar
    cancel: Cancelar
    reject: No es una entrada
    chase: "Para pegar en el chat{% if to %}, dirigido a {{ to }}{% endif %}. daybook no envía nada."
    no_chase: daybook solo redacta un recordatorio si está seguro de que se les pidió, en un chat que pueden leer, y no han respondido. Si en Hoy hay una pregunta sobre esto, respóndela primero.
    copy: Copiar
    copied: Copiado. Pégalo en el chat.
    draft: Que lo redacte el modelo de lenguaje
    on_hint: Sin día, el registro dice que está hecho pero no cuándo, así que ningún informe podrá darlo por tardío.
  forget:
    about: Sus palabras se borran para siempre de los diarios, las tablas, el archivo y la búsqueda. Para quitar solo una entrada equivocada, usa «Rechazar».
    what: Qué olvidar
    message: Este mensaje
    chat: "Todo {{ chat }}, que dejará de leerse"
    sure: Sé que esto no se puede deshacer
    in_history: "Las palabras citadas siguen en el historial de git (commits: {{ value }}) y en cada copia del repositorio. «git filter-repo --replace-text» las elimina."
    remains_in: "Mira también en {{ value }}, donde quizá sigan."
  mistake:
    not_an_amount: "«{{ typed }}» no es un importe. Escribe, por ejemplo, 1.200 €, 3 days u 8 hours."
    not_a_number: "«{{ typed }}» no es un número entero."
    not_a_zone: "«{{ typed }}» no es una zona horaria. Usa un nombre como Europe/Madrid."
    not_an_export: "{{ path }} no es una exportación que daybook pueda leer. Lee Slack, Teams, Google Chat, Telegram, WhatsApp y Discord, correo en mbox, .eml o .msg, y llamadas en .vtt."
    missing: "Hay un campo vacío ({{ field }}). Rellénalo y vuelve a intentarlo."
    snooze_in_past: "El {{ day | day }} ya ha pasado. Indica un día posterior, o el de hoy para dejar de posponerlo."
    settled_in_future: "El {{ day | day }} aún no ha llegado. Indica el día en que se resolvió."
    settled_before_it_began: "Empezó el {{ day | day }}. Indica ese día o uno posterior."
    undated_deadline: Un plazo necesita una fecha.
    undecided_extra: Un extra termina con un sí o un no. Usa «Precio y estado».
    removed: Esto se quitó del registro. Deshazlo, o añade lo que decía como nota.
    unknown_id: "Ninguna entrada ni mensaje tiene el ID {{ ending }}."
    changed_since: Una corrección posterior ha cambiado lo mismo. Deshaz primero esa.
    task_changed: Esa tarea ha cambiado en el diario. Carga la página de nuevo.
    settings_changed: Los ajustes han cambiado desde entonces, así que no se puede deshacer. Cámbialos en el formulario.
    no_client_chat: Este proyecto no tiene ningún chat con el cliente. Indica en Ajustes en qué chat está.
    backwards_absence: "La ausencia de {{ who }} termina antes de empezar."
  keys:
    title: Teclas
    rows: Fila siguiente y anterior
    open: Abrir su mensaje
    details: Desplegar los detalles
    places: Ir a una página
    steps: Anterior y siguiente
    search: Buscar
    leave: Salir de un formulario
  field:
    "none": nada
    kinds: tipo
    project: proyecto
    item: pieza
    author: autor
    time: hora
    due: vence
    to: espera a
    closes: cierra
    repeats: repite
    answers: responde a
    files: archivo
    text: texto
    summary: en resumen
    amount: importe
    state: estado
    title: sobre
    stage: fase
    extras: extra
    declines: rechaza
    also: también
    "on": el
  stage:
    draft: borrador
    final: final
  side:
    studio: Estudio
    client: Cliente
    vendor: Proveedor
  person:
    people: Personas
    owes: Debe
    awaits: Está esperando
    lately: Últimamente
    all: Todos los mensajes
    away: "Ausente hasta el {{ value | day }}"
    unknown: Nadie se llama así.
  board:
    problems: "{{ count }} {{ count | plural(one='problema', other='problemas') }}"
    due: "Vence el {{ day | day }}"
    rounds: "Rondas: {{ had }}{% if included is not none %} de {{ included }}{% endif %}"
    unpriced: "{{ count }} sin precio"
  import:
    name: Importar
    title: Importar una exportación
    welcome: Empieza con una exportación de tus chats
    first: "daybook la lee y escribe un diario por día en {{ folder }}. No se envía nada a ningún otro sitio."
    again: Los mensajes ya leídos se omiten, así que una exportación puede solaparse con la anterior.
    choose: Elige uno o varios archivos
    formats: De Slack, Teams, Google Chat, Telegram, WhatsApp, Discord, correo o una llamada, hasta 1 GB en total. Comprime antes las carpetas en zip.
    private: Leer también los canales privados y los mensajes directos
    options: Fechas y zona horaria, para WhatsApp y exportaciones antiguas de Telegram
    dates: 3/4/26 significa
    either: lo que indiquen las demás fechas
    day_first: 3 de abril
    month_first: 4 de marzo
    zone: Zona horaria del teléfono
    sending: Subiendo
    running: Leyendo la exportación. Puedes salir de esta página y volver.
    done: "Mensajes leídos: {{ messages }}. Nuevos: {{ new }}. Entradas nuevas: {{ entries }}"
    left_out: "Privados y sin leer: {{ chats | listed }}. Para leerlos, marca la casilla de abajo e importa de nuevo."
    skipped: "Registros dañados que se omitieron: {{ count }}."
    guessed: Los proyectos, de qué lado está cada persona y quién lee cada chat son, por ahora, suposiciones.
    confirm: Revisar las suposiciones
    to_today: Ir a Hoy
    too_large: Ocupa más de 1 GB. Exporta un periodo más corto o sin archivos multimedia, o usa “daybook import”, que no tiene límite.
    no_file: Elige antes un archivo.
    busy: Hay otra importación en marcha. Inténtalo cuando termine.
    demo: Esta es la demo, que no admite tus chats. Para los tuyos, ejecuta “daybook serve --vault mi-estudio”.
  language:
    en: English
    es: Español
    ru: Русский
  audience:
    internal: Solo el estudio
    client: También el cliente
    vendor: También un proveedor
    ignored: No leer este chat
  settings:
    title: Ajustes
    about: Se guardan en daybook.yaml, con sus comentarios. Los chats en directo, los resúmenes y los modelos de lenguaje solo se configuran en ese archivo.
    owner: Tú eres
    timezone: Zona horaria
    language: Idioma
    silence: Días hasta que el silencio es un problema
    approaching: Días de antelación para avisar de una fecha
    chats: Chats
    chats_hint: Lo que se escribe para un cliente solo cita los chats en los que está ese cliente.
    readers: Quién está
    mixed: Ninguno o varios
    side: Lado
    role: Función
    away_from: Ausente desde
    away_until: Ausente hasta
    rounds: Rondas de cambios incluidas
    pasted: "Añadir piezas: pega una lista, una por línea"
    scope: Lo acordado, un punto por línea
    aliases: También se llama
    remove: Quitar
    remove_project: No es un proyecto; quitarlo
    new_project: Añadir un proyecto por su nombre
    finish: Guardar e ir a Hoy
    again: Un cambio en chats, personas o piezas hace releer los mensajes, salvo que los leyera un modelo de lenguaje. Tus correcciones se conservan.
    saved: "{% if value %}Los ajustes están guardados y los diarios, al día.{% else %}Los ajustes quedan como estaban.{% endif %}"
    stale: Los ajustes han cambiado desde que se cargó esta página, así que no se ha guardado nada. Cárgala de nuevo.
    proposals: Encontrado en los chats
    proposals_hint: Marca lo que sea correcto y se añadirá al guardar.
    ask_model: Pedir más al modelo de lenguaje
  ask:
    name: Preguntar
    title: Haz una pregunta
    question: Tu pregunta
    example: "¿Qué podemos facturar?"
    by_model: Lo ha escrito un modelo de lenguaje a partir de los mensajes que cita.
