-- Written by `wordcue install mpv`. One key captions the playing file; the same key stops it.
-- Settings go in script-opts/wordcue.conf.

local utils = require "mp.utils"

local PYTHON = "@PYTHON@"
local CACHE_FOLDER = "@CACHE_FOLDER@"
local POLL_S = 0.25
local MESSAGE_S = 5
local PASSED_ON = { "language", "preset", "backend", "model", "device", "glossary" }

local settings = { key = "Alt+c", save = true, translate = false }
for _, name in ipairs(PASSED_ON) do
    settings[name] = ""
end
require("mp.options").read_options(settings, "wordcue")

local job -- the one that is running
local live_files = {}
local track -- the subtitle track that was added last: its id, and the job it came from

local function say(text)
    mp.msg.info(text)
    mp.osd_message("wordcue: " .. text, MESSAGE_S)
end

local function read(path)
    local file = io.open(path, "rb")
    if not file then
        return nil
    end
    local text = file:read("*a")
    file:close()
    return text
end

-- The new track is added before the old one goes, so the caption on screen doesn't blink.
local function load_captions(from)
    local old = track
    local wanted = not old or old.from ~= from or mp.get_property_number("sid") == old.id
    if not mp.commandv("sub-add", from.captions, wanted and "select" or "auto", "wordcue") then
        return
    end
    track = { from = from, id = 0 }
    for _, each in ipairs(mp.get_property_native("track-list")) do
        if each.type == "sub" and each.title == "wordcue" then
            track.id = math.max(track.id, each.id)
        end
    end
    if old then
        mp.commandv("sub-remove", old.id)
    end
    if not old or old.from ~= from then
        mp.set_property_bool("sub-visibility", true)
    end
end

local function poll()
    local status = job and utils.parse_json(read(job.status) or "")
    if not status then
        return
    end
    if status.until_s > job.until_s then
        job.until_s = status.until_s
        load_captions(job)
    end
    if mp.get_property_number("time-pos", 0) >= job.until_s then
        mp.osd_message("wordcue: " .. status.text, 2 * POLL_S)
    end
end

local function stop()
    if job then
        local stopped = job
        job = nil
        stopped.timer:kill()
        mp.abort_async_command(stopped.command)
    end
end

local function on_exit(ended, result)
    if job ~= ended then
        return
    end
    job = nil
    ended.timer:kill()
    if not result or result.error_string == "init" then
        return say("Can't start " .. PYTHON .. ". Run `wordcue install mpv --force` again.")
    end
    if result.status == 0 and utils.file_info(ended.captions) then
        load_captions(ended)
    end
    say(result.stderr:match("([^\r\n]+)%s*$") or "Stopped before the end. Press the key again to go on.")
end

-- The file that is being heard, and its audio track as wordcue counts them.
local function playing_audio()
    local audio = mp.get_property_native("current-tracks/audio")
    local path = audio and audio["external-filename"] or mp.get_property("path", "")
    if path:find("^file://") then -- as file managers and drag and drop give it
        path = path:sub(8):gsub("^/(%a:)", "%1"):gsub("%%(%x%x)", function(hex)
            return string.char(tonumber(hex, 16))
        end)
    end
    local info = utils.file_info(path)
    if info and info.is_file then
        return path, audio and not audio.external and audio.id
    end
end

local function arguments(path, audio_track, captions)
    -- With -P, nothing is imported from the video's folder. mpv shows messages as UTF-8, on Windows too.
    local args = { PYTHON, "-P", "-X", "utf8", "-m", "wordcue_cli.live" }
    for _, name in ipairs(PASSED_ON) do
        if settings[name] ~= "" then
            table.insert(args, "--" .. name .. "=" .. mp.command_native({ "expand-path", settings[name] }))
        end
    end
    for _, name in ipairs({ "save", "translate" }) do
        if settings[name] then
            table.insert(args, "--" .. name)
        end
    end
    if audio_track then
        table.insert(args, string.format("--audio-track=%d", audio_track))
    end
    table.insert(args, "--")
    table.insert(args, path)
    table.insert(args, captions)
    return args
end

local function start()
    local path, audio_track = playing_audio()
    if not path then
        return say("Only files on this machine can be captioned. Download it first.")
    end
    local base = utils.join_path(CACHE_FOLDER, string.format("%d-%d-%d", utils.getpid(), os.time(), #live_files))
    local started = { captions = base .. ".srt", status = base .. ".json", until_s = 0 }
    table.insert(live_files, started.captions)
    table.insert(live_files, started.status)
    job = started
    job.timer = mp.add_periodic_timer(POLL_S, poll)
    job.command = mp.command_native_async({
        name = "subprocess",
        args = arguments(path, audio_track, job.captions),
        playback_only = false,
        capture_stderr = true,
    }, function(_, result)
        on_exit(started, result)
    end)
    say("Captioning...")
end

local function forget()
    stop()
    track = nil
    for _, path in ipairs(live_files) do
        os.remove(path)
    end
end

mp.add_key_binding(settings.key, "caption", function()
    if job then
        stop()
        say("Stopped. Press the key again to go on.")
    else
        start()
    end
end)
mp.register_event("end-file", forget)
mp.register_event("shutdown", forget)
