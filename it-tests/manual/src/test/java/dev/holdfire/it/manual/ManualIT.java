package dev.holdfire.it.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualIT {
  private static final Path README = Path.of("../../README.md");
  private static final Pattern SNIPPET = Pattern.compile("(?ms)^```java\n(.*?)^```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
  private static final String IMPORTS =
      Stream.of(
              "dev.holdfire",
              "java.net",
              "java.time",
              "org.apache.kafka.clients.consumer",
              "org.springframework.kafka.annotation",
              "org.springframework.mail",
              "org.springframework.retry.annotation",
              "org.springframework.scheduling.annotation",
              "org.springframework.transaction.annotation",
              "reactor.core.publisher",
              "reactor.core.scheduler")
          .map(name -> "import " + name + ".*;")
          .collect(joining());

  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(README.resolveSibling("docs"))) {
      return Stream.concat(Stream.of(README), docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void snippetsCompile(Path page) throws IOException {
    for (MatchResult snippet : SNIPPET.matcher(Files.readString(page)).results().toList()) {
      assertThat(errorsIn(snippet.group(1))).as(snippet.group(1)).isEmpty();
    }
  }

  @Test
  void aSnippetThatMisusesTheApiDoesNot() throws IOException {
    assertThat(errorsIn("Holdfire.scope(1);")).contains("incompatible types");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToAFileAndAHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(anchors(target)).as(link.group()).contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(Files.readString(README))
        .contains(pages().stream().skip(1).map(page -> "(docs/" + page.getFileName()).toList());
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip())
        .map(heading -> heading.replace(' ', '-'))
        .toList();
  }

  /** A snippet is members of a class, or else statements. */
  private String errorsIn(String snippet) throws IOException {
    String imports = snippet.lines().filter(line -> line.startsWith("import ")).collect(joining());
    String code = snippet.replaceAll("(?m)^import .*", "");
    String asMembers = compile(imports, code);
    String asStatements = asMembers.isEmpty() ? "" : compile(imports, "void run() {" + code + "}");
    return asStatements.isEmpty() ? "" : asMembers + asStatements;
  }

  private String compile(String imports, String members) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Snippet.java"),
            "package %s; %s abstract class Snippet extends Surroundings {\n%s}"
                .formatted(getClass().getPackageName(), IMPORTS + imports, members));
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(null, said, said, "-proc:none", "-encoding", "UTF-8", source.toString());
    return exitCode == 0 ? "" : said.toString(UTF_8);
  }
}
