package dev.holdfire.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Versions whose internals have moved, played by classes of the hooked names with no methods. */
@Tag("slow")
class UnknownVersionsIT {
  private static final List<String> HOOKED =
      List.of(
          "software.amazon.awssdk.core.internal.http.pipeline.stages.utils.RetryableStageHelper",
          "software.amazon.awssdk.core.internal.http.pipeline.stages.MakeHttpRequestStage",
          "software.amazon.awssdk.crt.s3.S3Client",
          "io.grpc.internal.RetriableStream",
          "io.lettuce.core.protocol.CommandHandler",
          "io.lettuce.core.protocol.DefaultEndpoint",
          "com.openai.core.http.RetryingHttpClient");

  @Test
  void eachClientIsReportedOnceAndRunsOn(@TempDir Path folder) throws Exception {
    List<String> javac = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    StringBuilder main = new StringBuilder("class App { public static void main(String[] a) {");
    for (String type : HOOKED) {
      int dot = type.lastIndexOf('.');
      String name = type.substring(dot + 1);
      String source = "package %s; public class %s {}".formatted(type.substring(0, dot), name);
      javac.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
      main.append("new ").append(type).append("();");
    }
    main.append("System.out.print(\"ran\"); } }");
    javac.add(Files.writeString(folder.resolve("App.java"), main).toString());
    String[] arguments = javac.toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();

    Jvm.Result run = Jvm.on(Jdk.current()).withAgent().launch("-cp", folder.toString(), "App");

    assertThat(run.succeeded().out()).isEqualTo("ran");
    assertThat(run.err().lines().filter(line -> line.contains("is not protected")))
        .satisfiesExactly(
            line -> assertThat(line).contains("AWS SDK"),
            line -> assertThat(line).contains("CRT-based S3 client"),
            line -> assertThat(line).contains("gRPC"),
            line -> assertThat(line).contains("Lettuce"),
            line -> assertThat(line).contains("openai-java"));
  }
}
