site:
  skip: Skip to the page
  name: Site
  today: Today
  calendar: Calendar
  projects: Projects
  open: Open
  reviews: Reviews
  search: Search
  sign_in: Sign in
  sign_in_hint: Open the address that “daybook serve” printed, or give its token here.
  token: Token
  not_found: Not found
  failed: That did not work
  no_document: The vault has no such document.
  project: Project
  item: Item
  from: From
  to: To
  # What the links in a journal's entries are called.
  link:
    message: message
    by_hand: by hand
    earlier: an earlier one
    dead: No such document
  document:
    days: Days
    day: "{{ value | date(format='%a %-d %b') }}"
    tabs: This project
    owned: "Owned by {{ owner }}{% if as_of %}, as of {{ as_of }}{% endif %}."
    download: Download
    backlinks: Linked from
  month:
    steps: Months
    title: "{{ value | date(format='%OB %Y') | capital }}"
    name: "{{ value | date(format='%OB') }}"
    day: "{{ value | date(format='%a %-d') }}"
    entries: "{{ value }} {{ value | plural(one='entry', other='entries') }}"
    download: Download the deadlines for your own calendar
    subscribe: or subscribe to that link's address
  list:
    no_projects: No project is listed in daybook.yaml yet.
    others: Other documents
    open: Open, by who must act
    unsure: Unsure entries
    unsure_link: Entries that the reader is unsure of
    unsure_order: Open threads first, then the newest
    nobody: Nobody named
    not_read: not read since
    in_review: in review
    empty: Nothing is here.
  message:
    record: In the record
    conversation: The conversation
    moment: "{{ value | date(format='%a %-d %b %Y') }}, {{ value | time }}"
    day: "{{ value | date(format='%-d %b') }}"
    waits_on: waits on
    due: due
    unsure: The reader is unsure of this.
    no_entry: This message is not an entry.
    in_review: awaiting review
    after: "after {{ days | days }}"
    snoozed: snoozed until
    corrected: "It was {{ act | say(under='site.act') }} by {{ who }} on {{ at | date(format='%-d %b %Y') }}. {{ text }}"
    in_chat: Open in the chat
    journal: That day's journal
    no_conversation: The archive on this machine has no conversation for it.
    why: How it was settled
    date: Date
  act:
    fixed: fixed
    moved: moved
    struck: struck
    snoozed: snoozed
    unplanned: unplanned
    released: released
    forgotten: forgotten
    undone: undone
  button:
    close: Close
    confirm: Confirm
    reject: Reject
    move: Move the date
    snooze: Snooze until then
    review: Make a review
    open_review: Open with its timeline, to save or print
    search: Search
  review:
    all: All
    audience: For
    studio: The studio
    client: The client
    written: In the vault
  find:
    words: Words
    any: Any
    kind: Kind
    person: Person
    anyone: Anyone
    match: Match
    best: Best
    exact: exact
    keyword: keyword
    semantic: semantic
    nothing: Nothing found.
    note: Note
