"""What a course needs beside the pictures."""
