// Uses a review's page in Chromium as a reader would, on a desktop and at a phone's width.
const assert = require('node:assert')
const {execFileSync} = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const {chromium} = require('playwright-core')

const NAME = '</script><img src=x onerror=alert(1)>' + 'long'.repeat(40)
// White's stone on A9 is captured by move 5.
const GAME = `(;SZ[9]KM[7]PB[${NAME}];B[ee]C[<b>bold</b>];W[aa];B[ba];W[ia];B[ab];W[ec];B[ai];W[gc])`

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'review-'))
  const file = path.join(folder, 'review.html')
  execFileSync('stonecount', ['go', 'review', '-', '--top', '3', '-o', file], {input: GAME})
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
  assert((await count('.number')) > 0)

  await page.setViewportSize({width: 340, height: 640})
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
  assert((await page.locator('#board').boundingBox()).width > 300)
  assert.deepEqual(faults, [])
  await browser.close()
  fs.rmSync(folder, {recursive: true})
}

main().catch(error => {
  console.error(error)
  process.exit(1)
})
