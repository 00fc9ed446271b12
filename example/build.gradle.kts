plugins { java }

repositories {
  mavenLocal { content { includeGroup("dev.holdfire") } }
  mavenCentral()
}

val holdfire = configurations.create("holdfire") { isTransitive = false }

dependencies {
  implementation("dev.holdfire:holdfire-annotations:0.1.0")
  holdfire("dev.holdfire:holdfire-agent:0.1.0")
  testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
  testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.test {
  useJUnitPlatform()
  jvmArgs("-javaagent:${holdfire.singleFile}")
}
