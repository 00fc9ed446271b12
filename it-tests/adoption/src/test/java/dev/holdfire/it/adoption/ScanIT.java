package dev.holdfire.it.adoption;

import static dev.holdfire.it.adoption.Apps.holdfire;
import static dev.holdfire.it.adoption.Apps.home;
import static dev.holdfire.it.adoption.Apps.packageOf;
import static dev.holdfire.it.adoption.Apps.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.adoption.catalog.Catalog;
import dev.holdfire.it.harness.Jvm;
import dev.langchain4j.web.search.WebSearchTool;
import io.reactivex.Flowable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.Opcodes;
import org.springframework.retry.support.RetryTemplate;

class ScanIT {
  private static final String CATALOG = Catalog.class.getName();

  @TempDir Path folder;

  @Test
  void aJarWithoutItsLibrariesShowsEachToolsKind() throws Exception {
    Jvm.Result result = holdfire("scan", "--json", catalog()).succeeded();

    assertThat(rows(result, "tools", "name", "kind", "protected"))
        .containsExactlyInAnyOrder(
            "billing.charge mutating true",
            "billing.charge mutating true",
            "upsert idempotent true",
            "odd\n\u001b[31mname read_only true",
            "flash mutating false",
            "ship_order unclassified true",
            "größe unclassified true",
            "list_orders read_only true",
            "cancel mutating true");
    assertThat(result.err()).isEmpty();
  }

  @Test
  void theTableIsPlainTextAndItsRulesWorkWhenPasted() throws Exception {
    String out = holdfire("scan", catalog()).succeeded().out();

    assertThat(out)
        .doesNotContain("\u001b", "The scanned code ran", "helper")
        .contains("odd\\u000a\\u001b[31mname", "not protected: it is native");
    String pasted =
        out.lines().filter(line -> line.startsWith("holdfire.")).findAny().orElseThrow();
    Path file = Files.writeString(folder.resolve("holdfire.properties"), pasted);
    Jvm.Result after =
        holdfire("scan", "--json", "--fail-on=unclassified,unmatched", "--config", file, catalog());
    assertThat(rows(after.succeeded(), "tools", "name", "kind"))
        .hasSize(9)
        .contains("ship_order mutating", "größe mutating");
  }

  @Test
  void aBuildFailsOnWhatItAsksFor() throws Exception {
    Jvm.Result result =
        holdfire(
            "scan",
            "--fail-on=unclassified,unprotected,unmatched",
            "--set=read-only=" + CATALOG + "#halper",
            catalog());

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("#halper in holdfire.read-only matched nothing");
    assertThat(result.err())
        .hasLineCount(1)
        .contains("2 unclassified", "1 unprotected", "1 unmatched");
  }

  @Test
  void aWarInAFolderShowsItsToolsAndWhichLibrariesAreProtected() throws Exception {
    Map<String, byte[]> entries = packageOf(Catalog.class, "WEB-INF/classes/");
    entries.put("WEB-INF/lib/retry.jar", Files.readAllBytes(home(RetryTemplate.class)));
    entries.put("WEB-INF/lib/rx.jar", Files.readAllBytes(home(Flowable.class)));
    zip(Files.createDirectory(folder.resolve("my apps")).resolve("shop.war"), entries);
    Files.createSymbolicLink(folder.resolve("loop"), folder);

    Jvm.Result result = holdfire("scan", "--json", folder).succeeded();

    assertThat(rows(result, "tools", "name")).hasSize(9);
    assertThat(rows(result, "libraries", "name", "role", "protected"))
        .contains("Spring Retry retry true", "RxJava 2 retry false")
        .noneMatch(library -> library.contains("Resilience4j"));
  }

  @Test
  void aFrameworksOwnToolCountsOnlyWhereItIsUsed() throws Exception {
    Path framework = home(WebSearchTool.class);
    String name = "com/acme/Search";
    ClassWriter user = new ClassWriter(0);
    user.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    user.visitField(0, "tool", WebSearchTool.class.descriptorString(), null, null);
    Path jar = zip(folder.resolve("app.jar"), Map.of(name + ".class", user.toByteArray()));

    assertThat(holdfire("scan", framework).succeeded().out()).startsWith("Tools: 0 ");
    assertThat(holdfire("scan", framework, jar).succeeded().out()).contains("#searchWeb");
  }

  @Test
  void aVersionThatLacksAHookIsNotProtected() throws Exception {
    String name = RetryTemplate.class.getName().replace('.', '/');
    ClassWriter empty = new ClassWriter(0);
    empty.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    Path jar = zip(folder.resolve("retry-9.jar"), Map.of(name + ".class", empty.toByteArray()));

    assertThat(holdfire("scan", jar).succeeded().out())
        .containsPattern("not protected +retry +Spring Retry +retry-9.jar");
  }

  @Test
  void aRetryingLibraryWithoutHooksIsNamed() throws Exception {
    String name = "io/ktor/client/engine/cio/CIOEngine";
    ClassWriter empty = new ClassWriter(0);
    empty.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    Path jar = zip(folder.resolve("cio.jar"), Map.of(name + ".class", empty.toByteArray()));

    assertThat(holdfire("scan", jar).succeeded().out())
        .containsPattern("not protected +client +Ktor's CIO engine +cio.jar");
  }

  @Test
  void badInputIsOneLine() throws Exception {
    byte[] whole = Files.readAllBytes(catalog());
    Path cut = Files.write(folder.resolve("cut.jar"), Arrays.copyOf(whole, whole.length / 2));
    Path empty = Files.createDirectory(folder.resolve("empty"));

    assertThat(refusal(cut)).contains(cut + " is corrupt");
    assertThat(refusal(folder.resolve("gone.jar"))).contains("gone.jar does not exist");
    assertThat(refusal(empty)).contains("no class files");
    assertThat(refusal("--set=mode=strict", catalog())).contains("holdfire.mode", "observe");
  }

  @Test
  void aCorruptJarInsideAnotherFailsTheScanAndLosesNothingElse() throws Exception {
    Map<String, byte[]> entries = packageOf(Catalog.class, "BOOT-INF/classes/");
    entries.put("BOOT-INF/lib/bad.jar", "not a jar".getBytes(UTF_8));
    entries.put("BOOT-INF/classes/Junk.class", "not a class".getBytes(UTF_8));

    Jvm.Result result = holdfire("scan", zip(folder.resolve("boot.jar"), entries));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).contains("ship_order");
    assertThat(result.err()).hasLineCount(2).contains("Junk.class", "lib/bad.jar is corrupt");
  }

  @Test
  void depthAndSizeHaveLimits() throws Exception {
    Path deep = catalog();
    for (int level = 0; level < 9; level++) {
      deep = zip(folder.resolve(level + ".jar"), Map.of("in.jar", Files.readAllBytes(deep)));
    }
    Path large = zip(folder.resolve("large.jar"), Map.of("Large.class", new byte[17 << 20]));

    assertThat(holdfire("scan", folder.resolve("7.jar")).succeeded().out()).contains("ship_order");
    assertThat(refusal(deep)).contains("more than 8 archives");
    assertThat(refusal(large)).contains("Large.class", "more than 16 MB");
  }

  @Test
  void theCommandLineFollowsConvention() throws Exception {
    assertThat(holdfire("--version").succeeded().out()).startsWith("Holdfire 0.");
    assertThat(holdfire("scan", "--help").succeeded().out()).contains("--fail-on", "Exit codes");
    Jvm.Result misspelt = holdfire("scna");
    assertThat(misspelt.exitCode()).isEqualTo(2);
    assertThat(misspelt.err()).contains("scan").doesNotContain("\tat ");
  }

  private Path catalog() throws IOException {
    return zip(folder.resolve("catalog.jar"), packageOf(Catalog.class, ""));
  }

  private static String refusal(Object... arguments) throws Exception {
    Jvm.Result result = holdfire("scan", arguments);

    assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1);
    return result.err();
  }

  private static List<String> rows(Jvm.Result result, String list, String... fields)
      throws IOException {
    JsonNode rows = new ObjectMapper().readTree(result.out()).get(list);
    return StreamSupport.stream(rows.spliterator(), false)
        .map(
            row -> Stream.of(fields).map(f -> row.get(f).asText()).collect(Collectors.joining(" ")))
        .toList();
  }
}
