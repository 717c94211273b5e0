// Plays a handicap game through Sabaki's own GTP controller, with the commands that Sabaki sends.
const assert = require('node:assert')
const {Controller, Command} = require('@sabaki/gtp')

async function main() {
  const engine = new Controller('stonecount', ['go', 'gtp', '--level', '3'])
  engine.start()
  const ask = async line => {
    const response = await engine.sendCommand(Command.fromString(line))
    assert(!response.error, `${line}: ${response.content}`)
    return response.content
  }
  assert.equal(await ask('1 protocol_version'), '2')
  assert((await ask('list_commands')).split('\n').includes('undo'))
  for (const line of ['boardsize 9', 'clear_board', 'komi 0.5', 'set_free_handicap C3 G7', 'time_settings 60 5 1']) {
    await ask(line)
  }
  const before = await ask('showboard')
  await ask('genmove W')
  await ask('undo')
  assert.equal(await ask('showboard'), before)
  const moves = []
  while (moves.at(-1) !== 'resign' && moves.slice(-2).join() !== 'PASS,PASS') {
    moves.push(await ask(`genmove ${'WB'[moves.length % 2]}`))
    assert.match(moves.at(-1), /^([A-HJ][1-9]|PASS|resign)$/)
    assert(moves.length < 243)
  }
  assert.match(await ask('final_score'), /^[BW]\+\d+\.5$/)
  assert((await engine.sendCommand(Command.fromString('play B Z99'))).error)
  await engine.stop()
  console.log(`Sabaki's controller played a game of ${moves.length} moves`)
}

main().catch(error => {
  console.error(error)
  process.exit(1)
})
