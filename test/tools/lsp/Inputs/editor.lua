-- Drives `warpcc lsp` from Neovim's own client, and prints what a user would see.
local client

local function say(...) io.stdout:write(table.concat({ ... }, " "), "\n") end

local function await(what, condition)
  if not vim.wait(120000, condition, 20) then error("timed out waiting for " .. what) end
end

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  return vim.lsp.buf_request_sync(0, method, params, 120000)[client].result
end

-- The protocol's position of the first `word` in the buffer.
local function at(word)
  for number, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, false)) do
    local column = line:find(word, 1, true)
    if column then
      return { position = { line = number - 1, character = vim.fn.strchars(line:sub(1, column)) } }
    end
  end
end

local published = {}
local function publish(...)
  published[select(2, ...).uri] = true
  return vim.lsp.handlers["textDocument/publishDiagnostics"](...)
end

local function show_diagnostics()
  for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
    say(vim.diagnostic.severity[diagnostic.severity], diagnostic.lnum + 1, diagnostic.message)
  end
end

local function errors() return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end

-- Lenses are answered once warpcc has compiled the text.
local function show_lenses()
  for _, lens in ipairs(ask("textDocument/codeLens", {})) do
    say("lens", lens.range.start.line + 1, lens.command.title)
  end
end

local function open(path)
  say("open", path)
  vim.cmd("edit " .. vim.fn.fnameescape(path))
  vim.lsp.buf_attach_client(0, client)
  show_lenses()
  await("diagnostics", function() return published[vim.uri_from_bufnr(0)] end)
  show_diagnostics()
end

return function(scenario)
  vim.o.swapfile = false
  client = vim.lsp.start_client({
    cmd = { "warpcc", "lsp", "--", "--background-index=false" },
    flags = { debounce_text_changes = 0 },
    handlers = { ["textDocument/publishDiagnostics"] = publish },
  })
  await("the server", function() return vim.lsp.get_client_by_id(client).initialized end)
  local works, failure = pcall(scenario, {
    open = open, ask = ask, at = at, say = say, await = await, errors = errors,
    show_lenses = show_lenses, show_diagnostics = show_diagnostics,
    hover = function(word) say("hover", word, ask("textDocument/hover", at(word)).contents.value) end,
  })
  if not works then say("failed:", failure) end
  vim.cmd(works and "qall!" or "cquit!")
end
