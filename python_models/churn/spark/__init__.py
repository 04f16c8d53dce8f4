"""The project on Apache Spark. Nothing here is imported unless that is the target."""
