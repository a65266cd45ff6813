# Every word that daybook writes, in Spanish. Model-translated from en.yaml, whose comments explain the parts.
locale: es_ES

filters:
  days: "{{ value }} {{ value | plural(one='día', other='días') }}"
  times: "{% if value == 1 %}una vez{% elif value == 2 %}dos veces{% else %}{{ value }} veces{% endif %}"
  rounds: "{{ value }} {{ value | plural(one='ronda', other='rondas') }}"
  listed: "{% for part in value %}{% if loop.first %}{% elif loop.last %} y {% else %}, {% endif %}{{ part }}{% endfor %}"
  day: "{{ value | date(format='%A %-d de %B') }}{% if value[:4] != page.today[:4] %} de {{ value[:4] }}{% endif %}"
  long_day: "{{ value | date(format='%-d de %B de %Y') }}"
  full_day: "{{ value | date(format='%A, %-d de %B de %Y') }}"
  moment: "{{ value | day }}, {{ value | time }}"
  "on": |-
    {% if not page.is_lasting and value[:10] == page.today %}hoy
    {% elif not page.is_lasting and value[:10] == page.yesterday %}ayer
    {% else %}el {{ value | day }}{% endif %}
  quote: "{{ value | excerpt }}{% if is_reworded %} (reescrito){% endif %}"
  whole_quote: "{{ value | excerpt(whole=true) }}{% if is_reworded %} (reescrito){% endif %}"
  side: "{% if value == 'client' %}cliente{% elif value == 'vendor' %}proveedor{% else %}estudio{% endif %}"
  party: "{% if name %}{{ name }}{% else %}el {{ side | side }}{% endif %}"
  to_party: "{% if name %}a {{ name }}{% else %}al {{ side | side }}{% endif %}"
  of_party: "{% if name %}de {{ name }}{% else %}del {{ side | side }}{% endif %}"
  unread: "{% if value %} (sin leer desde el {{ value | short_day }}){% endif %}"
  chased: "{% if value %}; se ha recordado {{ value | times }}{% endif %}"
  moved: "{% if moves %}. La fecha inicial era el {{ first_due | day }} y ha cambiado {{ moves | times }}{% endif %}"
  unanswered: "la {{ version or 'versión' }} mostrada {{ value.on | on }} sigue sin comentarios ni aprobación"
  sequel: |-
    {% if promised_for %} Prometido para el {{ promised_for | day }}.{% endif %}
    {% if last_word %} Respondió el {{ last_word.at | short_day }}: {{ last_word | quote }}{% endif %}
    {% if away %} {{ away.who }} no está hasta el {{ away.until | day }}, así que no sirve insistir.{% endif %}
  since: "Desde el {{ at | day }}{% if days > 1 %} ({{ days | days }}){% endif %}"
  steps: |-
    {% for step in value %}{% if not loop.first %} → {% endif %}
      {{ step.date | short_day }}{% if step.is_missed %} (incumplida){% endif %}
    {% endfor %}
  all_open: "[todo lo pendiente]({{ '_all/open.md' | target }})"
  unsure_threads: "{{ value }} {{ value | plural(one='asunto dudoso', other='asuntos dudosos') }} para `daybook review`"
  totals: |-
    {% for total in value %}{% if not loop.first %}, {% endif %}
      {{ total.count }} {{ total.state | say(under='extra_state') }}{% if total.count > 1 %}s{% endif %}
      {% if total.sums and total.unpriced %} ({{ total.sums | amounts }} y {{ total.unpriced }} sin precio conocido)
      {% elif total.sums %} ({{ total.sums | amounts }})
      {% elif total.state in ['quoted', 'approved'] %} (sin precio conocido){% endif %}
    {% endfor %}
  the: "{{ value }}"
  subject: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} ({% if said.title and said.title | lower != item | lower %}{{ said.title }}{% else %}fase intermedia{% endif %})
    {% elif said.is_more_work %} ({{ said | excerpt }}){% endif %}
    {% elif said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}
  amount: |-
    {% if unit in ['days', 'hours'] %}{{ cents | count }}{% else %}{{ cents | number }}{% endif %}
    {% if unit == 'days' %} {{ 'día' if cents == 100 else 'días' }}
    {% elif unit == 'hours' %} {{ 'hora' if cents == 100 else 'horas' }}
    {% elif unit %} {{ unit }}{% endif %}
  age: "{% if value %}desde hace {{ value | days }}{% else %}desde hoy{% endif %}"

citation: "{% if is_hand %}a mano, {{ at | short_day }}{% elif minute %}llamada del {{ at | short_day }}, min {{ minute }}{% else %}{{ at | short_day }} {{ at | time }}{% endif %}"

mark:
  in_part: en parte
  unsure: " (dudoso)"
  reworded: " (reescrito)"
  also: " (también {{ value | listed }})"

kind:
  request: petición
  commitment: compromiso
  deadline: plazo
  delivery: entrega
  approval: aprobación
  revision: cambios
  blocker: bloqueo
  unblocked: desbloqueo
  decision: decisión
  scope: extra
  answer: respuesta
  closed: cierre
  note: nota
  remark: comentario

thread_state:
  missed: vencido
  blocked: bloqueado
  due: vence hoy
  approaching: vence pronto
  silent: sin respuesta
  waiting: en espera
  lapsed: caducado
  closed: cerrado
  settled: resuelto

item_state:
  in progress: en curso
  in review: en revisión
  changes asked: cambios solicitados
  approved: aprobado
  delivered: entregado
  dropped: descartado

unshown:
  signed_off: aprobado, pero no por el cliente
  delivered: entregado, pero no al cliente
  owed: aún sin mostrar
  idle: no mostrado por separado

item_type:
  video: vídeo
  model: modelo
  image: imagen
  document: documento
  other: otro

extra_state:
  asked: solicitado
  quoted: presupuestado
  approved: aprobado
  declined: rechazado
  absorbed: asumido
  billable: facturable
  invoiced: facturado
  paid: cobrado

column:
  Amount: Importe
  Asked: Solicitado
  Ball: Le toca a
  Briefed: Encargo
  Chases: Recordatorios
  Chat: Chat
  Client rounds: Rondas del cliente
  Date: Fecha
  Dates: Fechas
  Days: Días
  Due: Vence
  Extra: Extra
  Files: Archivos
  First entry: Primera entrada
  History: Historial
  Item: Pieza
  Kind: Tipo de entrada
  Last news: Última novedad
  Longest wait: Espera más larga
  Next due: Próxima entrega
  Owner: Responsable
  Project: Proyecto
  Raised by: Lo planteó
  Rounds: Rondas
  Since: Desde
  Something was asked for: Con peticiones pendientes
  Source: Fuente
  State: Estado
  Type: Tipo
  Until: Hasta
  Version: Versión
  Waiting on: A la espera de
  Waiting on them: Pendiente de ellos
  Waiting on us: Pendiente de nosotros
  What: Qué
  Who: Quién
  Work stopped: Parado desde
  Work was stopped: Con el trabajo parado
  Title: Título
  Unit: Unidad

typed:
  open: abierto, abierta, reabrir, reabierto, pendiente, vencido, incumplido, en espera, bloqueado, sin hacer, no hecho
  done: hecho, hecha, listo, lista, cumplido, cumplida, cerrado, cerrada, entregado, entregada, resuelto, resuelta, respondido, recibido, recibida, terminado, terminada, enviado, enviada, desbloqueado
  approved: aprobado, aprobada, firmado, firmada, visto bueno
  changes: cambios, con cambios, cambios pedidos, cambios solicitados, devuelto, devuelta
  dropped: descartado, descartada, cancelado, cancelada, anulado, anulada, retirado, retirada
  snoozed: pospuesto hasta, pospuesta hasta, pospuesto, posponer, aplazado, aplazada
  plans: para, antes, si, cuando
  date_fillers: el, la, de, del, este, para
  day:
    today: hoy
    tomorrow: mañana, manana
    yesterday: ayer
    day after tomorrow: pasado mañana
    next: próximo, próxima, proximo, proxima
    next week: semana que viene, próxima semana, proxima semana
    in: en, dentro de
    days: días, dias
    morning: por la mañana, de la mañana
    monday: lunes
    tuesday: martes
    wednesday: miércoles, miercoles, mie
    thursday: jueves
    friday: viernes
    saturday: sábado, sabado, sab
    sunday: domingo
  days: día, días, dia, dias, jornada, jornadas
  hours: hora, horas
  extra:
    quoted: presupuestada
    approved: aprobada, aceptado, aceptada
    declined: rechazada, cancelado, cancelada
    absorbed: asumida, sin coste
    invoiced: facturada
    paid: cobrada, pagado, pagada

label:
  missed: Incumplido
  sent_back: Devuelto
  at_risk: En riesgo
  due_today: Vence hoy
  blocked: Bloqueado
  waiting: En espera
  extra: Extra
  overdue: Atrasado
  rounds: Rondas
  not_known: Sin datos
  quiet: En silencio
  promised: Prometido
  lapsed: Caducado
  new: Nuevo
  question: Pregunta

fact:
  missed: |-
    {{ deadline | subject }} vencía {{ deadline.due | on }}
    {% if deadline.days_late > 1 %}, hace {{ deadline.days_late | days }},{% endif %}
    {% if shown %} y no consta la entrega final; {{ shown | unanswered }}{% else %} y no consta la entrega{% endif %}
    {{ deadline | caveats }}
  not_known: "{{ deadline | subject }} vencía {{ deadline.due | on }}{{ deadline | caveats }}"
  at_risk: |-
    {{ deadline | subject }} vence {{ deadline.due | on }}
    {% if cause == 'blocked' %} y el trabajo está bloqueado
    {% elif cause == 'needs' %} y depende de algo que no ha llegado
    {% else %}, pero se ha prometido para después{% endif %}
    {{ deadline | caveats }}
  due_today: |-
    {{ deadline | subject }} vence {{ deadline.due | on }} y
    {% if progress.kind == 'approved' %} no se ha entregado desde que se aprobó {{ progress.on | on }}
    {% elif progress.kind == 'shown' %} {{ progress | unanswered }}
    {% elif progress.kind == 'notes_given' %} no se ha mostrado otra versión desde los comentarios del {{ progress.on | short_day }}
    {% else %} aún no se ha mostrado nada{% endif %}
    {{ deadline | caveats }}
  sent_back: |-
    {{ deadline | subject }} {% if deadline.days_late > 0 %}vencía{% else %}vence{% endif %} {{ deadline.due | on }}
    ; la versión mostrada {{ shown_on | on }} volvió con comentarios y no se ha mostrado otra versión desde entonces
    {{ notes.unread_since | unread }}{{ deadline | moved }}
  client_wrote: "{{ said.who }} escribió {{ said.at | on }}: {{ said | whole_quote }}"
  stood_still: |-
    El trabajo estuvo parado del {{ said.at | short_day }} {{ said.at | time }} al {{ until | short_day }} {{ until | time }}
    : {{ said | quote }}
  blocked: |-
    {% if owner and said.title %}
    pendiente {{ owner | of_party }}: {{ said.title }}, {{ days | age }}{{ chases | chased }}{{ said.unread_since | unread }}
    . El trabajo {% if item %}en {{ item }}{% else %}de {{ said.who }}{% endif %}
    {% if said.days %} lleva {{ said.days | days }} parado{% else %} se paró {{ said.at | on }}{% endif %}.{{ sequel | sequel }}
    {% else %}
    el trabajo {% if item %}en {{ item }}{% else %}de {{ said.who }}{% endif %}
    {% if said.days %} lleva {{ said.days | days }} parado{% else %} se paró {{ said.at | on }}{% endif %}
    {% if owner %}, a la espera {{ owner | of_party }}{% endif %}
    {% if asked_on %}; se pidió el {{ asked_on | short_day }}{% endif %}
    {{ chases | chased }}{{ said.unread_since | unread }}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  asked: |-
    {% if owner and said.title %}
    pendiente {{ owner | of_party }}: {{ said | wanted }}, {{ said.days | age }}{{ chases | chased }}
    {% if due %}; fecha límite, el {{ due | day }}{% endif %}{{ said.unread_since | unread }}.{{ sequel | sequel }}
    {% else %}
    {% if owner and has_reply and said.days %}sigue pendiente {{ owner | of_party }} desde hace {{ said.days | days }}
    {% elif owner and said.days %}{{ owner | party }} lleva {{ said.days | days }} sin responder
    {% elif owner %}se le pidió {{ owner | to_party }} {{ said.at | on }}
    {% elif has_reply %}{{ said.who }} sigue esperando tras {{ said.days | days }}
    {% else %}nadie responde a {{ said.who }} desde hace {{ said.days | days }}{% endif %}
    {{ chases | chased }}{% if due %}; {{ 'hacía' if due < page.today else 'hace' }} falta para el {{ due | day }}{% endif %}{% if item %} ({{ item }}){% endif %}
    {{ said.unread_since | unread }}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  promised: |-
    {% if said.title %}
    pendiente de {{ said.who }}: {{ said | wanted }}; lo prometió {% if due %}para el {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %} y no consta la entrega{% endif %}{{ said.unread_since | unread }}
    {% else %}
    {{ said.who }} lo prometió {% if due %}para el {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %} y no consta la entrega{% endif %}{{ said.unread_since | unread }}: {{ said | quote }}
    {% endif %}
  owed: |-
    {% if owner and said.title %}
    pendiente {{ owner | of_party }}: {{ said | wanted }}
    ; se {% if is_stop %}avisó{% elif is_asked %}pidió{% else %}prometió{% endif %} el {{ said.at | short_day }} ({{ said.days | days }})
    {% if due %}, con fecha del {{ due | day }}{% endif %}{% if promised_for %}, prometido para el {{ promised_for | day }}{% endif %}
    {% else %}
    pendiente{% if owner %} {{ owner | of_party }}{% endif %}{% if item %}, para {{ item }}{% endif %}
    ; {% if is_stop %}avisado{% elif is_asked %}pedido{% else %}prometido{% endif %} el {{ said.at | short_day }} ({{ said.days | days }})
    {% if due %}, con fecha del {{ due | day }}{% endif %}{% if promised_for %}, prometido para el {{ promised_for | day }}{% endif %}: {{ said | quote }}
    {% endif %}
  in_review: |-
    {{ work | work }} espera la revisión {{ client | of_party }}
    {% if days %} desde hace {{ days | days }}{% else %} desde hoy{% endif %}
    {{ work.said.unread_since | unread }}.{{ sequel | sequel }}
  extra: |-
    {% if said.title %}{{ said.title }}: {% endif %}
    {% if state == 'quoted' %}presupuestado{% if amount %} en {{ amount | amount }}{% endif %}
      {% if days %}, sin respuesta desde hace {{ days | days }}{% else %} hoy, aún sin respuesta{% endif %}
    {% else %}planteado hace {{ said.days | days }}, sin que conste presupuesto ni decisión{% endif %}
    {{ said.unread_since | unread }}{% if not said.title %}: {{ said | quote }}{% endif %}
  rounds: |-
    {{ item }} lleva {{ had | rounds }} de comentarios del cliente
    ; hay {{ included }} {{ included | plural(one='incluida', other='incluidas') }}
  quiet: "sin mensajes desde hace {{ days | days }}; el último es del [{{ since | day }}]({{ (since ~ '.md') | target }})"
  lapsed: "lleva {{ days | days }} sin movimiento, así que sale de la lista: {{ said | quote }}"
  evidence: "{{ said.who }}, {{ said.at | short_day }}: {{ said | quote }}"
  may_have_ended: "{% if is_deadline %}¿se entregó {{ value | subject }}?{% else %}¿está resuelto {{ said | wanted }}?{% endif %} {{ by.who }} escribió {{ by.at | on }}: {{ by | quote }}"
  may_be_open: |-
    {% if is_deadline %}¿se entregó {{ value | subject }}?{% if due %} Vencía el {{ due | day }}.{% endif %}
    {% else %}
    {% if is_blocker %}¿se reanudó el trabajo {% if item %}en {{ item }}{% else %}de {{ said.who }}{% endif %}?
    {% elif said.title %}¿llegó {{ said | wanted }}?
    {% elif is_promise %}¿lo hizo {{ said.who }}?
    {% else %}¿recibió {{ said.who }} una respuesta?{% endif %} {{ said.who }} escribió {{ said.at | on }}: {{ said | quote }}
    {% endif %}
  may_be_in_review: "¿respondió {{ client | party }} sobre {{ work | work }}, que se mostró {{ work.said.at | on }}?"
  may_cost: "¿es {{ total | amount }}, el total de {{ by.files | join(sep=', ') }}, el precio de {{ said | wanted }}? Si es así, anótalo como su importe."
  may_have_moved: "¿{{ deadline | subject }} pasa del {{ deadline.due | day }} al {{ to | day }}? {{ by.who }} escribió {{ by.at | on }}: {{ by | quote }}"

task:
  missed: "{{ 'recibir' if deadline.vendor else 'entregar' }} {{ deadline | subject }} o acordar otra fecha; venció el {{ deadline.due | day }}"
  check_delivery: "comprobar si {{ deadline | subject }} se entregó el {{ deadline.due | day }}"
  overdue: "{{ 'recibir' if deadline.vendor else 'entregar' }} {{ deadline | subject }} o acordar otra fecha; vence el {{ deadline.due | day }}"
  due: "{{ 'recibir' if deadline.vendor else 'entregar' }} {{ deadline | subject }}, que vence {{ deadline.due | on }}"
  keep_promise: "{% if is_own %}cumplir{% else %}comprobar que {{ said.who }} cumple{% endif %} lo prometido para el {{ due | day }}: {{ said | wanted }}"
  unblock: |-
    desbloquear {% if item %}{{ item }}{% else %}el trabajo de {{ who }}{% endif %}
    {% if owner %} insistiendo {{ owner | to_party }}{% endif %}{% if wait.said.title %}; falta {{ wait.said.title }}{% endif %}{{ wait | waited }}
  answer: "responder a {{ wait.said.who }}{% if wait.said.title %} sobre {{ wait.said | wanted }}{% endif %}{{ wait | waited }}"
  chase: |-
    {% if owner %}reclamar una respuesta {{ owner | to_party }}{% else %}conseguir una respuesta para {{ wait.said.who }}{% endif %}
    {% if wait.said.title %} sobre {{ wait.said | wanted }}{% endif %}{{ wait | waited }}
  show_again: "volver a mostrar {{ item }}, que volvió con comentarios"
  get_review: "pedir {{ client | to_party }} comentarios o la aprobación de {{ work | work }} ({{ days | days }})"
  quote_extra: "presupuestar o rechazar un extra: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"
  settle_extra: "conseguir respuesta al presupuesto de un extra: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"

project_state:
  not_read: "sin leer desde el {{ since | short_day }}"
  not_understood: "no se sabe: {{ count }} {{ count | plural(one='mensaje', other='mensajes') }} sin entender"
  late: 🔴 con retraso
  at_risk: 🟠 en riesgo
  blocked: 🟠 bloqueado
  quiet: "{{ days | days }} en silencio"
  needs_attention: 🟡 requiere atención
  nothing_open: nada pendiente
  on_track: 🟢 en plazo

status:
  no_project: Sin proyecto
  next_due: "{{ due | day }}{% if item %}: {{ item }}{% endif %}"
  waits: |-
    {{ count }}{% if not days %}, desde hoy{% else %}
      {% if count > 1 %}; el más antiguo, de{% else %}, desde{% endif %} hace {{ days | days }}{% if owner %} ({{ owner | party }}){% endif %}
    {% endif %}

notice:
  not_read: |-
    **Sin leer desde el {{ since | moment }}:**
    {% if chats | length > 4 %} {{ chats | length }} chats{% else %} {{ chats | listed }}{% endif %}
    {% if cause.kind == 'language' %}; el lector integrado solo entiende inglés, así que usa etiquetas o un modelo de lenguaje.
    {% elif cause.kind == 'awaits_pass' %}; la próxima pasada lo pondrá al día.
    {% elif cause.kind == 'old_export' %}; importa una exportación más reciente para ponerte al día.
    {% else %}; {{ cause.trouble }}.{% endif %}
  not_understood: |-
    **{{ count }} {{ count | plural(one='mensaje reciente', other='mensajes recientes') }} sin entender** en {% if chats | length > 4 %}{{ chats | length }} chats{% else %}{{ chats | listed }}{% endif %}
    ; el lector integrado solo entiende inglés, así que usa etiquetas o un modelo de lenguaje.
  outage: |-
    **Sin leer {% if until %}del {{ from | moment }} al {{ until | moment }}
    {% elif from %}desde el {{ from | moment }}{% else %}todavía{% endif %}:** {{ trouble }}.
  passes_stopped: "**Las pasadas se han detenido:** el último diario es del {{ last | day }}; ejecuta `daybook run update`."
  passes_resumed: "**Las pasadas se detuvieron** tras el {{ after | day }}; los días que faltaban se han completado hoy."
  unaccepted: "**Hay ajustes nuevos sin aplicar:** llegaron por git; ejecuta `daybook accept` donde corren las pasadas."

journal:
  title: "{{ value | full_day | capital }}"
  plan: Plan para hoy
  happened: Qué ha pasado
  status: Estado
  problems: Problemas
  tomorrow: Para mañana
  messages: "{{ value }} {{ value | plural(one='mensaje', other='mensajes') }}"
  by_hand: A mano
  no_tasks: No vence nada y no hay nada que reclamar.
  no_messages: No se ha leído ningún mensaje de este día.
  nothing_open: No hay nada pendiente.
  no_problems: No se ha registrado ninguno.
  before_evening: Se escribe en la pasada de la tarde.
  more_tasks: "Y {{ value }} más en {{ value | all_open }}."
  rest: "{% if has_lines %}Además{% else %}Ninguno es seguro{% endif %}: {{ parts | listed }}."
  more_problems: "{{ value }} más en {{ value | all_open }}"
  more_lapsed: "{{ value }} {{ value | plural(one='caducado', other='caducados') }} más"
  unread: |-
    {{ unread }} {{ unread | plural(one='asunto abierto', other='asuntos abiertos') }} en chats sin leer desde el {{ unread_since | day }}
  unsure: "{{ unsure | unsure_threads }}"
  questions: Preguntas para ti

state:
  snoozed: "pospuesto hasta el {{ until | short_day }}"
  not_read: "sin leer desde el {{ since | short_day }}"
  unsure: dudoso
  thread: |-
    {% if state == 'missed' %}🔴 {% elif state in ['blocked', 'due'] %}🟠 {% endif %}{{ state | say(under='thread_state') }}
  deadline: "{% if state.kind == 'later' and is_next %}🔵 próximo{% else %}{{ state | say(under='deadline_state') }}{% endif %}"
  in_review: "🟡 pendiente de revisión{{ unread_since | unread }}"
  approved: "{% if not by %}✅ aprobado{% elif by == 'client' %}✅ aprobado por el cliente{% else %}aprobado, pero no por el cliente{% endif %}"
  extra: "{{ state | say(under='extra_state') }}"
  item: "{% if unshown %}{{ unshown | say(under='unshown') }}{% else %}{{ state | say(under='item_state') }}{% if is_interim %} por ahora{% endif %}{% endif %}{% if is_blocked %}, bloqueado{% endif %}"
  no_news: sin novedades

deadline_state:
  unsure: dudoso
  missed: "🔴 {{ days | days }} de retraso{{ unread_since | unread }}"
  due_today: 🟠 vence hoy
  approaching: 🟡 vence pronto
  not_read: "sin leer desde el {{ since | short_day }}"
  later: más adelante
  lapsed: caducado
  sent_back: 🟠 mostrado y devuelto
  met_late: "✅ cumplido con {{ days | days }} de retraso"
  met: ✅ cumplido
  dropped: descartado
  done: ✅ hecho, sin fecha conocida

tracker:
  title: "{% if project %}{{ project }}: {{ name }}{% else %}{{ name | capital }}{% endif %}"
  name:
    overview: resumen
    open: pendientes
    deadlines: plazos
    approvals: aprobaciones
    videos: vídeos
    models: modelos
    out-of-scope: fuera de lo acordado
  what: "{{ value | excerpt(whole=true) }}"
  what_in_short: "{{ value | excerpt }}"
  client_rounds: "{{ had }}{% if included is not none %} de {{ included }}{% if had > included %} ⚠{% endif %}{% endif %}"
  totals: "**Totales:** {{ value | totals }}."
  empty:
    entries: Aún no hay ninguna entrada así.
    threads: No hay nada pendiente.
    deadlines: No se ha fijado ningún plazo.
    approvals: No hay nada aprobado ni pendiente de revisión.
    extras: No se ha visto trabajo fuera de lo acordado.
    items: "No hay ninguna pieza{% if value %} de tipo {{ value | say(under='item_type') }}{% endif %} en daybook.yaml."
    billing: No hay nada que facturar.
  round: "{{ item }}, ronda {{ round }} de comentarios"

overview:
  summary: Resumen
  client: "**Cliente:** {{ value }}"
  agreed: |-
    **Acordado:** {{ scope | join(sep='; ') }}
    {% if rounds is not none %}{% if scope %}; {% endif %}incluye {{ rounds | rounds }} de comentarios{% endif %}
  trackers: Seguimiento
  context: Contexto
  context_hint: "Escribe aquí para qué es el proyecto y qué debe saber quien se incorpore."
  team: Equipo
  team_hint: "Escribe aquí quién hace qué, en el estudio y en el cliente."
  manner: Cómo hablar con este cliente
  manner_hint: "Escribe aquí quién decide, cómo prefiere recibir las malas noticias y qué conviene evitar."
  problems: Problemas
  items: Piezas
  no_items: Este proyecto no tiene piezas en daybook.yaml.
  open: Pendientes

news:
  said: |-
    {{ home }}: {% if said.item %}{{ said.item }}, {% endif %}{% if not said.is_reworded %}{{ said.who }} {% endif %}
    {{ said.at | on }}: {{ said | quote }}
  coming: "{{ deadline.due | day | capital }}: {{ home }}: {{ deadline | subject }}"
  moved: "{{ home }}: {{ item }} {{ from | day }}{% if was_missed %} (incumplida){% endif %} → {{ to | day }}"

digest:
  title: |-
    {% if studio %}{{ studio | capital }} · {% endif %}
    {% if person %}{% if studio %}para{% else %}Para{% endif %} {{ person }} · {% endif %}{{ page.today | day }}
    {% if read_to %} · chats leídos hasta {% if read_to[:10] != page.today %}el {{ read_to | day }}, {% else %}las {% endif %}
      {{ read_to | time }}
    {% endif %} · interno
  act_first: Lo primero
  waiting: En espera
  money: Dinero
  to_do: Por hacer
  for_day: "Para el {{ value | day }}"
  since_last: Desde el último resumen
  lately: Lo más reciente
  coming: Próximas fechas
  also: Además
  part: "{{ heading | safe }} ({{ some }} de {{ all }})"
  footnote: |-
    {% if is_calm %}No se ha visto ningún problema en lo leído.{% if unsure %} {% endif %}{% endif %}
    {% if unsure %}{{ unsure | unsure_threads }}.{% endif %}

alert:
  title: "{% if value %}{{ value }} · {% endif %}Aviso · interno"
  more: "{{ value }} más, que puedes ver con `daybook open`"

handoff:
  title: "Traspaso{% if project %} de {{ project }}{% endif %} para el {{ day | full_day }}"
  to_do: Por hacer
  problems: Problemas
  coming: Vence en los próximos siete días
  settled: Decidido hace poco
  away: Ausencias
  person_away: "{{ who }}, hasta el {{ until | day }}"

week:
  title: "Semana del {{ value | full_day }}"
  status: Estado
  delivered: Entregado
  approved: Aprobado
  decided: Decidido
  moved: Fechas que cambiaron
  extras: Extras planteados
  problems: Problemas al cierre
  coming: Próximas fechas

update:
  title: "{{ value }}: estado a {{ page.today | long_day }}"
  draft: "**Borrador.** No se ha enviado al cliente."
  read_to: "Recoge nuestras conversaciones hasta el {{ value | day }}."
  nothing: Todavía no hay novedades.
  heading:
    delivered: Entregado
    approved: Aprobado
    needed: Lo que necesitamos de su parte
    next: Próximos pasos
  delivered: |-
    {{ said.at | day | capital }}: {% if not said.files %}{{ said | about }}
    {% elif said.item %}{{ said.item }} ({{ said.files | join(sep=', ') }})
    {% else %}{{ said.files | join(sep=', ') }}{% endif %}
    {% if said.stage == 'draft' %} (borrador){% endif %}{% if is_sent_back %}; lo estamos revisando según sus comentarios{% endif %}
  approved: "{{ said.at | day | capital }}, por {{ said.who }}: {{ said | thing }}{% if said.stage == 'draft' %} (en esa fase){% endif %}"
  asked: "{{ said | since }}{% if owner %}, {{ owner | of_party }}{% endif %}{% if due %}, para el {{ due | day }}{% endif %}: {{ said | wanted }}"
  in_review: "{{ work.said | since }}: comentarios o aprobación de {{ work | work }}"
  quoted: "{{ quote | since }}: su respuesta a nuestro presupuesto{% if amount %} de {{ amount | amount }}{% endif %} para {{ said | wanted }}"
  next: |-
    {% if is_past %}Previsto para el {{ due | day }}{% elif due %}{{ due | day | capital }}{% else %}Aún sin fecha{% endif %}
    : {% if owed == 'deadline' %}{{ value | subject }}
    {% else %}{% if owed == 'answer' and not said.title %}nuestra respuesta a {% endif %}{{ said | wanted }}{% endif %}
  late: |-
    **{{ value | subject | capital }} lleva {{ days | days }} de retraso.** Estaba previsto para el {{ due | day }}.
    {% if promised_for %} Lo hemos prometido para el {{ promised_for | day }}.{% endif %}
    {% for wait in waits %}{% if loop.first %} Para ello necesitamos de su parte:{% endif %} {% if wait.kind == 'in_review' %}comentarios o aprobación de {{ wait.work | work }}, desde el {{ wait.work.said.at | short_day }}
    {% else %}{% if wait.said.title %}{{ wait.said.title }}{% else %}{{ wait.said | quote }}{% endif %}, desde el {{ wait.said.at | short_day }}{% endif %}
    {% if not loop.last %};{% endif %}{% endfor %}
  show_again: "Aún sin fecha: nueva versión de {{ item }}, tras sus comentarios del {{ notes_on | short_day }}"

review:
  title: "{{ project }}{% if item %}, {{ item }}{% endif %}: {% if client %}informe{% else %}informe de incidencias{% endif %}"
  stamp: |-
    {% if client %}**Para {{ client | party }}.**{% else %}**Interno.**{% endif %} Del {{ from | long_day }} al {{ to | long_day }}
    {% if client %}, a partir de los chats que compartimos. Cada línea indica su mensaje.
    {% else %}. Cita los chats del estudio, así que no es para el cliente. Cada línea remite a su mensaje.{% endif %}
  heading:
    summary: En resumen
    timeline: Línea de tiempo
    extras: Trabajo fuera de lo acordado
    items: Piezas
    moves: Por qué cambiaron las fechas
    blockers: Bloqueos
    waiting: Días de espera
    owed: Aún pendiente
    released: Añadido por el estudio
    chronology: Cronología
  empty:
    seen: No se ha registrado ninguno.
    items: Ninguna entrada nombra una pieza.
    moves: No ha cambiado ninguna de las fechas fijadas en estos chats.
    waiting: Nada esperó de un día para otro.
    owed: No hay peticiones ni promesas abiertas.
    chronology: No hay entradas en este periodo.
  summary:
    late: Con retraso o aplazado
    extras: Extras
    rounds: Rondas
    owed: Aún pendiente
    overdue: véanse las fechas de lo que sigue pendiente
    none:
      late: ninguna de las fechas fijadas en estos chats
      owed: ninguna petición ni promesa
    more: "Y {{ value }} más (véase más abajo)"
  waiting_note: Cada día se cuenta una sola vez para cada parte, aunque tuviera varios asuntos pendientes. Un encargo aceptado es trabajo en curso, no una espera. Un parón que no nombra a nadie no cuenta para ninguna parte.
  slipped: |-
    {{ value | subject }}
    {% if met_on and not moves %} se entregó {{ met_on | on }}, {{ slip | days }} después de su fecha
    {% elif met_on %} se entregó {{ met_on | on }}, {{ slip | days }} después de su primera fecha, el {{ first_due | short_day }}
    {% elif overdue > 0 %} vencía el {{ due | day }} y lleva {{ overdue | days }} de retraso, sin que conste la entrega{% if was_shown %} final{% endif %}{{ unread_since | unread }}
      {% if moves %}; son {{ slip | days }} desde su primera fecha, el {{ first_due | short_day }}{% endif %}
    {% else %} vence ahora el {{ due | day }}, {{ slip | days }} después de su primera fecha, el {{ first_due | short_day }}{% endif %}
    {% if moves %}. La fecha cambió {{ moves | times }}{% endif %}
    {% if misses %}; {{ misses | length | plural(one='se incumplió la del', other='se incumplieron las del') }} {{ [day | short_day for day in misses] | listed }}{% endif %}
    {% if client_days %}. Estuvo al menos {{ client_days | days }} a la espera {{ client | of_party }}{% endif %}
  moved: |-
    **{{ value | subject }}, {{ from | short_day }} → {{ to | short_day }}.** La {% if by.is_typed and not by.is_reworded %}anotó{% elif was_asked %}acordó{% else %}cambió{% endif %} {{ by.who }} {{ by.at | on }}
    {% if was_missed %}, ya vencida{% endif %}{% if by.text %}: {{ by | quote }}{% endif %}
  undated: "{{ value | subject }} vencía el {{ due | day }} y no consta el día de su entrega"
  unseen: "{{ value | subject }} vencía el {{ due | day }} y no se ha visto su entrega{{ unread_since | unread }}"
  asked_for: "En respuesta a {{ said.who }}: {{ said | whole_quote }}"
  rounds_since: "{{ rounds | rounds }} de comentarios del cliente desde el {{ since | short_day }}"
  open_then: |-
    {% if is_blocker %}Trabajo {% if not is_exact %}ya {% endif %}parado{% else %}Pedido{% endif %} el {{ said.at | short_day }}{% if item %} ({{ item }}){% endif %}
    {% if owner %}, a la espera {{ owner | of_party }}{% endif %}{% if asked_on %}, pedido el {{ asked_on | short_day }}{% endif %}
    {% if ended_on %}{{ chases | chased }}, resuelto el {{ ended_on | short_day }}{% elif has_ended %}, resuelto{% else %}, seguía pendiente en esa fecha{% endif %}
    : {{ said | quote }}
  other_waits: "Y {{ count }} {{ count | plural(one='espera más, abierta', other='esperas más, abiertas') }} en ese momento"
  cell:
    extra_state: |-
      {% if state == 'asked' %}{{ open_days | days }} sin que conste presupuesto ni decisión
      {% else %}{{ state | say(under='extra_state') }}{% if is_in_part %} ({{ 'in_part' | say(under='mark') }}){% endif %} el {{ since | short_day }}
      {% if open_days %}, {{ open_days | days }} sin decidir{% endif %}{% endif %}
      {% if decided and decided.text %}: {{ decided | whole_quote }}{% endif %}
    not_known: no consta
    further: "{{ value | steps }} (trabajo adicional)"
    client_rounds: "{% if may_have_more_rounds %}al menos {% endif %}{{ client_rounds | length }}{% if rounds_included is not none %} de {{ rounds_included }}{% endif %}"
    blocker: "{% if item %}{{ item }}: {% endif %}{{ said | whole_quote }}"
    asked: "{% if asked_on %}{{ asked_on | short_day }}{{ chases | chased }}{% endif %}"
    stopped: "{{ said.at | short_day }} {{ said.at | time }}"
    stopped_by: "al menos desde el {{ said.at | short_day }} {{ said.at | time }}"
    stopped_at_least: "{% if value %}al menos {{ value | days }}{% else %}ninguno registrado{% endif %}"
    until: |-
      {% if ended_at and not days %}{{ ended_at | time }} del mismo día
      {% elif ended_on %}{{ ended_on | short_day }} ({{ days | days }})
      {% elif has_ended %}resuelto
      {% elif has_lapsed %}no consta el final
      {% else %}**sigue abierto** ({{ days | days }}){{ said.unread_since | unread }}{% endif %}
    due: "vence el {{ value | short_day }}"
    waits_on: "a la espera {{ value | of_party }}"
    extra: "{% if said.title %}{{ said.title | capital }}: {% endif %}{{ said | whole_quote }}"
  timeline:
    about: Línea de tiempo con las entregas, los comentarios, los bloqueos y las fechas de cada pieza. Las tablas recogen lo mismo.
    no_item: Sin pieza
    said: "{{ at | date(format='%-d %b') }} {{ at | time }}, {% if is_typed %}escrito a mano{% else %}{{ who }}{% endif %}: {{ text }}"
    due_on: "Vence el {{ value | date(format='%-d %b %Y') }}"
    week: "{{ value | date(format='%-d %b') }}"
    month: "{{ value | date(format='%b %Y') }}"
    stopped: trabajo parado
    due: plazo
    missed: incumplido
    moved: cambio de fecha

calendar:
  name: "Plazos {% if value %}de {{ value }}{% else %}del estudio{% endif %}"
  state:
    due: pendiente
    sent_back: devuelto
    met: cumplido
    missed: incumplido
    dropped: descartado
    done: hecho
