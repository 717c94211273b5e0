// Uses a review's page in Chromium as a reader would, on a desktop and on a phone with touch.
const assert = require('node:assert')
const {execFileSync} = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const {chromium} = require('playwright-core')

const NAME = '</script><img src=x onerror=alert(1)>' + 'long'.repeat(40)
// White's stone on A9 is captured by move 5.
const GAME = `(;SZ[9]KM[7]PB[${NAME}];B[ee]C[<b>bold</b>]LB[cc:a];W[aa];B[ba];W[ia];B[ab];W[ec];B[ai];W[gc])`

async function onPhone(browser, file) {
  const page = await browser.newPage({viewport: {width: 390, height: 720}, hasTouch: true, isMobile: true, offline: true})
  page.on('pageerror', assert.fail)
  await page.goto(`file://${file}`)
  const {turning_points: mistakes, grid} = JSON.parse(await page.textContent('#review'))
  const [status, box] = [() => page.textContent('#status'), id => page.locator(id).boundingBox()]
  const isInView = async id => (({y, height}) => y >= -1 && y + height <= 721)(await box(id))
  const chartTop = () => page.evaluate(() => byId('chart').getBoundingClientRect().top + scrollY)

  const firstTop = await chartTop()
  await page.locator('#mistakes button').nth(4).tap()
  for (const id of ['#board', '#later', '#status']) assert(await isInView(id), id)
  assert.deepEqual([await chartTop(), new URL(page.url()).hash], [firstTop, `#${mistakes[2].move}`])
  await page.tap('#earlier')
  assert((await status()).startsWith(`Move ${mistakes[1].move}:`))

  await page.locator('#chart').scrollIntoViewIfNeeded()
  const [before, scrolled, chart] = [await status(), await page.evaluate(() => scrollY), await box('#chart')]
  const [session, x, y] = [await page.context().newCDPSession(page), chart.x + chart.width - 9, chart.y + 20]
  await session.send('Input.dispatchTouchEvent', {type: 'touchStart', touchPoints: [{x, y}]})
  for (let pixels = 10; pixels <= 100; pixels += 10) {
    await session.send('Input.dispatchTouchEvent', {type: 'touchMove', touchPoints: [{x, y: y + pixels}]})
  }
  await session.send('Input.dispatchTouchEvent', {type: 'touchCancel', touchPoints: []})
  await page.waitForFunction(scrolled => scrollY < scrolled, scrolled)
  assert.equal(await status(), before)

  // The tap is nearer to the move before than to the dot's own.
  await page.locator('#chart').scrollIntoViewIfNeeded()
  const dot = await page.locator('#chart circle').first().boundingBox()
  await page.touchscreen.tap(dot.x + dot.width / 2 - 20.8, dot.y)
  assert((await status()).startsWith(`Move ${mistakes[0].move}:`))

  await page.tap('#quiz')
  const {suggested} = mistakes[0]
  assert(!(await page.innerText('main')).includes(`Better: ${suggested}`) && /Try a better move/.test(await status()))
  assert.equal(await page.locator('.suggested, .best').count(), 0)
  const [board, side] = [await box('#board'), grid.rows + 1]
  const [column, row] = [grid.columns.indexOf(suggested[0]), grid.rows - suggested.slice(1)]
  await page.tap('#board', {position: {x: ((column + 1.3) * board.width) / side, y: ((row + 1.3) * board.height) / side}})
  assert((await status()).startsWith(`${suggested} is right.`), await status())
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'review-'))
  const file = path.join(folder, 'review.html')
  const record = path.join(folder, 'game.sgf')
  fs.writeFileSync(record, GAME)
  execFileSync('stonecount', ['go', 'review', record, '--top', '3', '-o', file])
  const executablePath = execFileSync('which', ['chromium']).toString().trim()
  const browser = await chromium.launch({executablePath, args: ['--disable-quic']})
  const page = await browser.newPage({offline: true})
  const faults = []
  page.on('pageerror', error => faults.push(error))
  page.on('dialog', () => faults.push('a dialog opened'))
  page.on('request', request => request.url().startsWith('file:') || faults.push(request.url()))
  await page.goto(`file://${file}`)
  const count = selector => page.locator(selector).count()
  const status = () => page.textContent('#status')

  assert((await page.textContent('h1')).startsWith(NAME))
  await page.keyboard.press('ArrowRight')
  assert.deepEqual([await page.textContent('#comment'), await count('img, b')], ['<b>bold</b>', 0])
  assert.deepEqual([await page.textContent('.label'), await count('.best')], ['a', 3])
  for (let click = 0; click < 4; click++) await page.click('#forward')
  assert.deepEqual([await count('.stone.Black'), await count('.stone.White')], [3, 1])
  assert((await count('.owner')) > 0)
  await page.keyboard.press('o')
  assert.equal(await count('.owner'), 0)
  await page.locator('.stone.White').click()
  assert.match(await status(), /^Move 4: White J9/)

  const chart = await page.locator('#chart').boundingBox()
  await page.mouse.click(chart.x + chart.width - 2, chart.y + chart.height / 2)
  assert.match(await status(), /^Move 8:/)

  assert.deepEqual([await count('#mistakes li'), await count('#losses td')], [3, 6])
  await page.locator('#mistakes button').first().click()
  assert.match(await status(), /loses .* Better: /)
  await page.locator('#mistakes button').nth(1).click()
  assert.match(await status(), /^In place of move/)
  assert.equal(await count('.number'), 1)
  await page.click('#forward')
  await page.reload()
  assert.equal(await count('.number'), 2)
  await page.click('#leave')
  assert.match(await status(), /loses .* Better: /)

  const shown = await status()
  await page.mouse.click(chart.x + chart.width / 4, chart.y + chart.height / 2, {button: 'right'})
  await page.uncheck('#ownership')
  await page.goto('about:blank')
  await page.goBack()
  assert.deepEqual([await status(), (await count('.owner')) > 0], [shown, await page.isChecked('#ownership')])
  assert.equal(await page.textContent('#place'), 'game.sgf, game 1')

  await page.setViewportSize({width: 340, height: 640})
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
  assert((await page.locator('#board').boundingBox()).width > 300)
  assert.deepEqual(faults, [])
  await onPhone(browser, file)
  await browser.close()
  fs.rmSync(folder, {recursive: true})
}

main().catch(error => {
  console.error(error)
  process.exit(1)
})
