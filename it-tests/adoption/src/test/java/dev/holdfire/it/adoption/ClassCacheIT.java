package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Classes that come from a cache which was made without the agent. */
class ClassCacheIT {
  private static final String UNGUARDED = "method=3 lambda=3 inherited=3 retried=3";
  private static final String GUARDED = "method=1 lambda=1 inherited=1 retried=1";

  @TempDir Path folder;

  /** From JDK 25 on this is an ahead-of-time cache, whose classes load before any agent. */
  @OnEachJdk
  void cachedToolsLambdasAndLibrariesAreGuarded(Jdk jdk) throws Exception {
    boolean isAheadOfTime = jdk.version() >= 25;
    Path cache = folder.resolve("classes.cache");
    String classPath = Apps.warehouse(folder);
    String[] create = {
      "--add-modules=java.instrument",
      (isAheadOfTime ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=") + cache
    };
    assertThat(Apps.runWarehouse(Jvm.on(jdk).options(create), classPath).out()).contains(UNGUARDED);

    Path loaded = folder.resolve("loaded.log");
    String[] use = {
      (isAheadOfTime ? "-XX:AOTCache=" : "-XX:SharedArchiveFile=") + cache,
      "-Xlog:class+load:file=" + loaded
    };
    Jvm.Result guarded = Apps.runWarehouse(Jvm.on(jdk).withAgent().options(use), classPath);

    assertThat(guarded.out()).contains(GUARDED);
    assertThat(guarded.err()).doesNotContain("not protected");
    assertThat(loaded)
        .content()
        .contains("org.springframework.retry.RetryContext source: shared objects file");
  }
}
