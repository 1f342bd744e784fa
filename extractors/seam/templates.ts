/** A piece of a template that can be asked for in words. Its markup and its conditions cannot. */
export interface TemplatePart {
  /**
   * A `layout` is the template that it extends, and a `partial` one that it includes. A `link` is a route's name.
   * `wording` is fixed text. `structure` only holds the other parts together.
   */
  kind: 'layout' | 'partial' | 'loop' | 'value' | 'link' | 'wording' | 'structure';
  text: string;
  /** As the template has it. */
  code: string;
}

/** The templates of a language's web frameworks. */
export interface TemplateSyntax {
  isTemplate(file: string): boolean;
  /** In order. Their code, joined, is a template too. */
  partsOf(template: string): TemplatePart[];
  /** The names in its code, any of which may be a function or a member in the source. */
  namesIn(template: string): string[];
}
