import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, launchChromium } from '../support/chromium.js';
import { cliJson } from '../support/cli.js';

export const hasChromium = chromiumPath !== undefined;

export async function report(dataset: string, ...flags: string[]): Promise<string> {
  await cliJson(['report', '--dataset', dataset, ...flags]);
  return pathToFileURL(join(dataset, 'report.html')).href;
}

/** Gives a function that opens a report. The test then fails if the page logs an error or asks for anything. */
export function useBrowser(): (
  url: string,
  options?: { width?: number; bypassCSP?: boolean },
) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async (url, { width = 1300, bypassCSP } = {}) => {
    const context = await browser.newContext({ offline: true, viewport: { width, height: 800 }, bypassCSP });
    const page = await context.newPage();
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.isNavigationRequest() || problems.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** Waits until the text is on the page. */
export function sees(page: Page, text: string): Promise<void> {
  return page.getByText(text).filter({ visible: true }).first().waitFor({ timeout: 20_000 });
}
