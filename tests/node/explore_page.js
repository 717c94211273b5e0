// Uses the page of `stonecount explore` in Chromium as a player would: by mouse, by keys, and by touch on a phone.
const assert = require('node:assert')
const {execFileSync, spawn} = require('node:child_process')
const {once} = require('node:events')
const fs = require('node:fs')
const {chromium} = require('playwright-core')

const NAME = '<img src=x onerror=alert(1)>' + 'long'.repeat(40)
const game = (year, moves) => `(;PB[${year % 2 ? 'Ann' : NAME}]BR[9p]WR[${year < 1990 ? '3d' : '9p'}]DT[${year}]RE[B+R]${moves})`
const years = (first, games) => Array.from({length: games}, (_, index) => first + index)
const GAMES = [
  ...years(1980, 20).map(year => game(year, ';B[pd];W[qc];B[qd];W[dp]')),
  ...years(2000, 4).map(year => game(year, ';B[dp];W[pd];B[cc];W[fq]')),
].join('')

async function main() {
  const server = spawn('stonecount', ['explore', '-', '--no-open', '-q'], {stdio: ['pipe', 'pipe', 'inherit']})
  process.on('exit', () => server.kill())
  server.stdin.end(GAMES)
  const address = (await once(server.stdout, 'data')).toString().trim()
  const executablePath = execFileSync('which', ['chromium']).toString().trim()
  const browser = await chromium.launch({executablePath, args: ['--disable-quic']})
  const faults = []
  let page
  async function open(url, options) {
    page = await browser.newPage(options)
    page.setDefaultTimeout(10000)
    page.on('pageerror', error => faults.push(error))
    page.on('dialog', () => faults.push('a dialog opened'))
    page.on('request', request => request.url().startsWith(address) || faults.push(request.url()))
    await page.goto(url)
  }
  const count = selector => page.locator(selector).count()
  const says = async (selector, text) => {
    await page.locator('#results[aria-busy="false"]').waitFor({state: 'attached'})
    await page.locator(selector, {hasText: text}).first().waitFor()
  }
  const place = (x, y) => page.evaluate(([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.getElementById('board').getScreenCTM())
    return [point.x, point.y]
  }, [x, y])
  const click = async (x, y) => page.mouse.click(...await place(x, y))

  await open(address)
  await says('#status', /^24 games, 1980–2003/)
  await says('#advice', 'Place a stone')
  assert.deepEqual([await count('.continuation'), await count('#games li'), await count('img')], [1, 12, 0])
  await click(15, 3)
  await says('#moves', /R17\s*20/)

  // The other four games come back once only the corner counts.
  await page.mouse.move(...await place(12, 0))
  await page.mouse.down()
  await page.mouse.move(...await place(18, 6), {steps: 4})
  await page.mouse.up()
  await says('#moves', 'R14')
  await click(16, 2)
  await says('#status', /^20 games/)
  await page.goBack()
  await says('#status', /^24 games/)
  await page.goForward()
  await page.reload()
  await says('#status', /^20 games/)
  assert.deepEqual([await count('.stone'), await count('.region')], [2, 1])

  await page.fill('[name=player]', 'ann')
  await says('#status', /^10 games/)
  await page.fill('[name=first_year]', '1985')
  await says('#status', /^8 games/)
  await page.selectOption('[name=rank]', '1p')
  await says('#status', /^5 games/)
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')])
  assert.equal(fs.readFileSync(await download.path(), 'utf8').match(/PB\[Ann]/g).length, 5)
  await page.fill('[name=player]', 'nobody')
  await says('#advice', 'clear the filters')
  for (let step = 0; step < 3; step++) await page.click('#undo')
  await says('#status', /^20 games/)

  await page.click('#next')
  await says('#range', '13–20')
  await page.locator('#games button').first().click()
  await says('#caption', `Move 2 of 4: White R17. ${NAME}`)
  await page.keyboard.press('ArrowRight')
  await says('#caption', 'Move 3 of 4')
  const link = page.url()
  await page.keyboard.press('Escape')

  // Keys alone: a wildcard, a region that does not match, and undo.
  await page.click('#clear')
  await says('#status', /^24 games/)
  for (const key of ['ArrowRight', 'b', 'Enter']) await page.keyboard.press(key)
  await says('#status', 'No game matches')
  await says('#advice', 'Mark a region')
  for (const key of ['r', 'Enter', 'ArrowRight', 'Enter', '?', 'Enter']) await page.keyboard.press(key)
  await says('#status', /^24 games/)
  assert.equal(await count('.wildcard'), 1)
  for (const key of ['u', 'u', 'u']) await page.keyboard.press(key)
  await says('#advice', 'Place a stone')

  // An answer that comes late does not replace that of the next question.
  const aborted = page.waitForEvent('requestfailed')
  await page.route('**/matches?*', () => {}, {times: 1})
  for (const key of ['1', 'u']) await page.keyboard.press(key)
  await aborted
  await says('#advice', 'Place a stone')

  await open(link, {viewport: {width: 340, height: 640}, hasTouch: true, isMobile: true})
  await says('#caption', 'Move 3 of 4')
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= 340))
  assert((await page.locator('#board').boundingBox()).width > 300)
  for (const button of ['#close', '#clear', '[data-tool=region]']) await page.tap(button)
  for (const [x, y] of [[0, 0], [6, 6], [2, 2]]) await page.touchscreen.tap(...await place(x, y))
  await says('#status', /^4 games/)
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= 340))

  server.kill()
  await once(server, 'exit')
  await page.tap('#undo')
  await says('#advice', 'Start stonecount explore again')
  assert.deepEqual(faults, [])
  await browser.close()
}

main().catch(error => {
  console.error(error)
  process.exit(1)
})
