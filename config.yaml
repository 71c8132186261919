# Frostline's settings, each shown with its default. Delete whatever you do not change.
# Any key can also be set in the environment, which wins: server.port is FROSTLINE_SERVER__PORT.
# The bot's token is never kept here. Set TELEGRAM_BOT_TOKEN instead.

# What must be backed up: the database, trained styles and plugins/.
# data_dir: ~/.local/share/frostline
# What can be rebuilt: converted models and fetched corpora.
# cache_dir: ~/.cache/frostline

models:
  # The quick model, for /predict, /segment and reading plain messages. Or HuggingFaceTB/SmolLM2-135M
  # (smaller and faster), a local folder, or none (n-grams alone).
  language: HuggingFaceTB/SmolLM2-360M
  # Serves /spin, /translate and free verse. auto is HuggingFaceTB/SmolLM3-3B, given 7.5 GB of memory and
  # 15 GB of free disk, and a smaller choice down to 5 GB and 9 GB. Or a model's name, a local folder, or none
  # (word swaps, spelling without grammar, and poems by the quick model).
  writer: auto
  # Searches for metre and rhyme. auto is HuggingFaceTB/SmolLM2-1.7B, or the writer if you name one.
  # Or a model's name, a local folder, or none (the quick model).
  poet: auto
  # An OpenAI-compatible server in place of the writer and the poet, which is sent your users' text:
  # {url: "http://localhost:11434/v1", model: llama3.1}. Set its key as FROSTLINE_REMOTE_KEY.
  remote: null
  # Serves /synonyms and the word swaps of /spin. Or a local folder, or none.
  masked: distilbert/distilroberta-base
  # The entailment model that checks what the writer wrote. Or a local folder that holds it.
  # With none, nothing is rewritten.
  judge: cross-encoder/nli-MiniLM2-L6-H768
  # Threads for a model run; 0 uses the cores that are available.
  threads: 0

corpora:
  # A folder or URL that holds the catalogue's files by name, for offline installs.
  mirror: null

styles:
  # The style of a user who has not chosen one.
  default: chat
  # Private styles that one user may keep; 0 turns them off.
  per_user: 3
  # The most text that one private style may be trained on, in megabytes.
  max_upload_mb: 20
  # A zip given to `frostline train` is refused if it unpacks to more megabytes than this.
  max_unpacked_mb: 4000

predict:
  method: neural # or kneser-ney, backoff
  allow_obscenity: false

spin:
  method: rewrite # or neural (quick word swaps, also used where there is no writer), or trigram

poem:
  method: neural # or markov

segment:
  method: best # or search, tagger
  # Finds stops and commas. Or a folder with a copy of it, or none (slower, and less exact).
  encoder: FacebookAI/roberta-base
  # A file of extra words to keep whole, one to a line.
  word_list: null
  # A style or corpus to train the tagger on, in place of text sampled from word frequencies.
  tagger_corpus: null

limits:
  max_characters: 100000
  # Requests that may be running or waiting at once. Past this the answer is "busy".
  max_requests: 256

storage:
  # Megabytes of history, learned phrases and plugins' data that one user may keep, besides private styles.
  user_mb: 50
  # The whole data folder. Once it is full, requests are still answered, but nothing more is kept.
  total_mb: 10000

history:
  # Older requests and replies are erased; 0 keeps them until the user sends /forget.
  retention_days: 365

telegram:
  api_url: https://api.telegram.org
  # Numeric ids of those who may see who uses the bot, and allow, ban or erase them.
  owners: []
  # Numeric ids of the users who may use the bot, and of groups in which everyone may.
  # With both empty, everyone is let in, unless an owner chooses otherwise with /access.
  allowed_users: []
  allowed_groups: []
  # For each user; 0 is no limit.
  requests_per_minute: 120
  # Keep sends within Telegram's limits. Turn this off only against a test server.
  pacing: true
  # Updates that may wait in the database. Past this the answer is "busy".
  max_backlog: 10000
  # A public https:// address turns polling off. It needs FROSTLINE_TELEGRAM__WEBHOOK_SECRET.
  webhook_url: null

server:
  host: 127.0.0.1
  port: 8080
  # The https:// address at which users reach this server. It turns on Telegram's Mini App.
  public_url: null
  # For each API key; 0 is no limit. The web page asks once per typed letter.
  requests_per_minute: 3000
  max_body_mb: 30

broker:
  # A redis:// address sends engine work to `frostline worker` processes.
  url: null

logging:
  level: info # or debug, warning, error
  format: auto # text in a terminal and json elsewhere; or name one

# Each plugin's own settings, under its name.
plugins: {}
