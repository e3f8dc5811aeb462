// For a shader that runs `born`. It is called first, and the child has its id by then.

fn before_born(child: u32, parent: u32) {
$statements
}
