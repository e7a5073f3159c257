package dev.locktrial.trial.report.render;

import com.samskivert.mustache.DefaultCollector;
import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.support.Resources;
import java.io.StringReader;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.regex.Pattern;

/** Loads this package's templates, which escape every value for their format. */
final class Templates {
  private static final Pattern MARKDOWN_SYNTAX = Pattern.compile("[\\\\`*_\\[\\]|~#$]");

  private Templates() {}

  static Template html(String name) {
    return compile(name, ".mustache", Escapers.HTML);
  }

  /** A template must not start a line with a value: more characters have a meaning there. */
  static Template markdown(String name) {
    return compile(name, ".md.mustache", Templates::escapeMarkdown);
  }

  static String resource(String name) {
    // A browser turns CRLF into LF before it hashes a script, and our hash must match.
    return Resources.text(Templates.class, name).replace("\r\n", "\n");
  }

  private static Template compile(String name, String suffix, Mustache.Escaper escaper) {
    return Mustache.compiler()
        .withCollector(new Sections())
        .withEscaper(escaper)
        .withLoader(partial -> new StringReader(resource(partial + suffix)))
        .compile(resource(name + suffix));
  }

  private static String escapeMarkdown(String text) {
    return MARKDOWN_SYNTAX
        .matcher(TextLayout.oneLine(text))
        .replaceAll("\\\\$0")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;");
  }

  /**
   * Makes a template skip a section for an empty {@link Optional} or string. JMustache has an
   * option for strings, but it calls {@code toString()} on every section's value, which is very
   * slow.
   */
  private static final class Sections extends DefaultCollector {
    @Override
    public Iterator<?> toIterator(Object value) {
      if ("".equals(value)) {
        return Collections.emptyIterator();
      }
      return value instanceof Optional<?> item ? item.stream().iterator() : super.toIterator(value);
    }
  }
}
