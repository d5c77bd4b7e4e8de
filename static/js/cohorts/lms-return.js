// Hands the chosen link back to the LMS.
document.getElementById("return").submit();
