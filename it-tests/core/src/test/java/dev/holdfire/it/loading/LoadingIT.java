package dev.holdfire.it.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

@ParameterizedClass
@MethodSource("dev.holdfire.it.harness.Jdk#all")
@Tag("slow")
class LoadingIT {
  private static final List<String> GUARDED =
      List.of(
          "repeat caught, explained as UNKNOWN",
          "resolved true",
          "other order 2, other tenant 3, resolved order 4",
          "keyed 5, replayed 5, reuse caught",
          "rejected 3 times, limit caught",
          "probed 99",
          "lambda wrote 1, proxy wrote 1");

  private static Application shop;
  private static Path bootJar;

  @Parameter Jdk jdk;

  @BeforeAll
  static void build(@TempDir Path folder) throws Exception {
    shop = Application.compile("shop", folder);
    bootJar = folder.resolve("boot.jar");
    Repackager repackager = new Repackager(shop.jar().toFile());
    repackager.setMainClass("shop.Main");
    repackager.repackage(
        bootJar.toFile(),
        libraries ->
            libraries.library(new Library(Jvm.ANNOTATIONS.toFile(), LibraryScope.COMPILE)));
  }

  @Test
  void toolsAreGuardedOnAFlatClassPath() throws Exception {
    assertThat(launch("-cp", shop.classPath(), "shop.Main")).isEqualTo(GUARDED);
  }

  @Test
  void toolsAreGuardedInASpringBootJar() throws Exception {
    assertThat(launch("-jar", bootJar.toString())).isEqualTo(GUARDED);
  }

  @Test
  void toolsAreGuardedInAModuleThatOpensNothing() throws Exception {
    assertThat(launch("-p", shop.classPath(), "-m", "shop/shop.Main")).isEqualTo(GUARDED);
  }

  @Test
  void toolsAreGuardedUnderAChildFirstLoaderWithItsOwnAnnotations() throws Exception {
    assertThat(inContainer("run")).isEqualTo(GUARDED);
  }

  @Test
  void toolsAreGuardedWhenTheAnnotationsAreAbsentAtRunTime() throws Exception {
    assertThat(launch("-cp", shop.jar().toString(), "shop.Bare"))
        .containsExactly("Lost", "RepeatBlockedException", "other order 2");
  }

  @Test
  void withoutTheAgentTheSameApplicationWritesTwice() throws Exception {
    assertThat(output(Jvm.on(jdk).launch("-cp", shop.jar().toString(), "shop.Bare")))
        .containsExactly("Lost", "ticket 2", "other order 3");
  }

  @Test
  void aDiscardedLoaderIsCollectedAndItsWritesStayHeld() throws Exception {
    assertThat(inContainer("redeploy"))
        .containsExactly(
            "Lost",
            "ticket 2",
            "Lost",
            "sent 3",
            "RepeatBlockedException",
            "RepeatBlockedException",
            "ticket 1",
            "sent 1");
  }

  @Test
  void aDiscardedLoaderIsCollectedAlthoughItCalledALongLivedTool() throws Exception {
    assertThat(inContainer("share")).containsExactly("lost", "replayed true", "collected");
  }

  private List<String> launch(String... arguments) throws Exception {
    return output(Jvm.on(jdk).withAgent().launch(arguments));
  }

  private List<String> inContainer(String action) throws Exception {
    return output(
        Jvm.on(jdk)
            .withAgent()
            .run(Container.class, action, shop.jar().toString(), Jvm.ANNOTATIONS.toString()));
  }

  private static List<String> output(Jvm.Result result) {
    return result.succeeded().out().lines().toList();
  }
}
