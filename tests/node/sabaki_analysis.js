// Analyses with a network through Sabaki's own GTP controller, and reads the lines as Sabaki does.
const assert = require('node:assert')
const {Controller, Command} = require('@sabaki/gtp')

function variations(line) {
  return line.split(/\s*info\s+/).slice(1).map(info => {
    const [figures, pv] = info.split(' pv ')
    const words = figures.split(' ')
    const pairs = words.filter((_, at) => at % 2 === 0).map((key, at) => [key, words[2 * at + 1]])
    return {...Object.fromEntries(pairs), pv: pv.trim().split(' ')}
  })
}

async function main() {
  const engine = new Controller('stonecount', ['go', 'gtp', '--network', process.argv[2], '--visits', '20'])
  engine.start()
  const ask = async (line, onLine) => {
    const response = await engine.sendCommand(Command.fromString(line), onLine)
    assert(!response.error, `${line}: ${response.content}`)
    return response.content
  }
  const commands = (await ask('list_commands')).split('\n')
  for (const line of ['boardsize 9', 'komi 7', 'play B E5']) await ask(line)

  for (const [dialect, certainty] of [['lz', 10000], ['kata', 1]]) {
    assert(commands.includes(`${dialect}-analyze`) && commands.includes(`${dialect}-genmove_analyze`))
    const updates = []
    let interruption
    await ask(`${dialect}-analyze W 5`, ({line}) => {
      if (line.startsWith('info ')) updates.push(variations(line))
      // Sabaki ends an analysis by sending another command.
      if (updates.length === 3) interruption ??= ask('protocol_version')
    })
    assert.equal(await interruption, '2')
    const visits = updates.map(update => update.reduce((sum, info) => sum + Number(info.visits), 0))
    assert(visits[0] < visits[2], `${visits}`)
    for (const info of updates.at(-1)) {
      assert.equal(info.pv[0], info.move)
      assert(info.winrate >= 0 && info.winrate <= certainty, info.winrate)
    }
    const lines = (await ask(`${dialect}-genmove_analyze W 5`)).trim().split('\n')
    assert.equal(lines.at(-1), `play ${variations(lines.at(-2))[0].move}`)
    await ask('undo')
  }
  await engine.stop()
  console.log("Sabaki's controller analysed in both dialects")
}

main().catch(error => {
  console.error(error)
  process.exit(1)
})
